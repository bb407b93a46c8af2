-- Entries that copy a rule kept elsewhere: in another project, or in a file such as AGENTS.md.
CREATE TABLE mirrored (
    source TEXT NOT NULL,
    key TEXT NOT NULL, -- of the rule's words
    entry INTEGER NOT NULL, -- with no foreign key, so that one which the person deleted is not copied again
    PRIMARY KEY (source, key, entry)
) WITHOUT ROWID;

-- How far each part of an entry had come when this memory was last merged with another. See memory/merging/.
CREATE TABLE revisions (
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    aspect TEXT NOT NULL,
    other INTEGER REFERENCES entries ON DELETE CASCADE, -- the far end, if the aspect is an edge
    verdicts TEXT NOT NULL, -- JSON: a name for each of the person's changes to it, on any machine
    rank TEXT NOT NULL -- JSON
);
CREATE INDEX revisions_by_entry ON revisions (entry);
CREATE INDEX revisions_by_other ON revisions (other) WHERE other IS NOT NULL;
CREATE INDEX entries_by_uid ON entries (uid);

-- Discards that a teammate's line in a track has ended or disputed, for telling the person.
CREATE TABLE overturned (
    discard INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
    "by" INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    noticed REAL NOT NULL
);
