-- How far each transcript has been read.
CREATE TABLE bookmarks (
    path BLOB PRIMARY KEY,
    version TEXT NOT NULL, -- of the file, when it was read to its end; empty while a reading is unfinished
    checkpoint TEXT, -- JSON: where a log can be resumed
    fingerprint TEXT -- of the bytes before the checkpoint
) WITHOUT ROWID;

-- Who has seen each turn, so that one seen by a hook, by the client's log and by SpecStory is stored once.
-- It holds no text and outlives `delete`, so a deleted turn stays deleted whoever sees it next.
CREATE TABLE sightings (
    words TEXT NOT NULL, -- a digest of the conversation and the prompt
    witness TEXT NOT NULL,
    key TEXT NOT NULL,
    stored_as TEXT, -- the key of the exchange, if another witness stored it first
    PRIMARY KEY (words, witness, key)
) WITHOUT ROWID;
