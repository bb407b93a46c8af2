CREATE INDEX exchanges_of_others ON exchanges (voice, timestamp) WHERE voice != 'own';

-- Exchanges that are stored, and whose entries and alerts are still to be found.
CREATE TABLE unjudged (
    exchange INTEGER PRIMARY KEY REFERENCES exchanges ON DELETE CASCADE,
    prompt INTEGER NOT NULL, -- 0 if only the reply is waiting
    attempts INTEGER NOT NULL DEFAULT 0, -- counted before each, so that one which never ends counts too
    fault TEXT
);

-- Conversations from which something was deleted.
CREATE TABLE cut_conversations (
    conversation TEXT PRIMARY KEY,
    last_deleted INTEGER NOT NULL, -- the number of that exchange: a reply that comes late belongs to no earlier one
    untitled INTEGER NOT NULL DEFAULT 0 -- its title was made from deleted words
) WITHOUT ROWID;

-- The readers now hear more, and know times better, so every transcript is to be read again.
UPDATE bookmarks SET version = 'format 1', checkpoint = NULL, fingerprint = NULL;
