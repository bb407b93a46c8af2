-- What an entry can be found by: the phrases that name it, and the roles and settings that it fills. All derived.
CREATE TABLE handles (
    handle TEXT NOT NULL,
    state TEXT NOT NULL, -- its entry's: holds, ruled out or ended. In the key, so that old versions hide nothing
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    PRIMARY KEY (handle, state, entry)
) WITHOUT ROWID;
CREATE INDEX handles_by_entry ON handles (entry);
CREATE TRIGGER handles_follow_entry AFTER UPDATE OF tipo, estado, ending ON entries
WHEN new.ruled_out != old.ruled_out OR new.ending IS NOT old.ending BEGIN
    UPDATE handles SET state = CASE WHEN new.ruled_out THEN 'ruled out' WHEN new.ending IS NULL THEN 'holds' ELSE 'ended' END
    WHERE entry = new.id;
END;

-- Each handle that is looked for in running text, filed under one of its own terms.
CREATE TABLE anchors (handle TEXT PRIMARY KEY, term TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX anchors_by_term ON anchors (term);
CREATE TRIGGER anchors_follow_handles AFTER DELETE ON handles BEGIN
    DELETE FROM anchors WHERE handle = old.handle AND NOT EXISTS (SELECT 1 FROM handles WHERE handle = old.handle);
END;

-- A reply that recommended or used something that was ruled out at the time.
CREATE TABLE alerts (
    exchange INTEGER NOT NULL REFERENCES exchanges ON DELETE CASCADE,
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    quote TEXT NOT NULL,
    PRIMARY KEY (exchange, entry)
) WITHOUT ROWID;
CREATE INDEX alerts_by_entry ON alerts (entry);
CREATE INDEX entries_dismissed ON entries (id) WHERE ending = 'dismissed'; -- their alerts are not counted
