-- An episode has the number of its session. Its three lists hold one item a line.
CREATE TABLE episodes (
    id INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    title TEXT NOT NULL,
    actions TEXT NOT NULL,
    outcomes TEXT NOT NULL,
    open_items TEXT NOT NULL,
    timestamp REAL NOT NULL, -- of its last exchange
    exchange INTEGER NOT NULL, -- its first
    exchanges INTEGER NOT NULL,
    polished INTEGER, -- whether an LLM worded it; NULL until one has been asked
    text TEXT AS (title || char(10) || outcomes || char(10) || actions || char(10) || open_items)
);
CREATE INDEX episodes_by_time ON episodes (timestamp);

-- The entries that an episode was written from. `entry` has no foreign key, so that the triggers below still see it.
CREATE TABLE episode_entries (
    entry INTEGER NOT NULL,
    episode INTEGER NOT NULL REFERENCES episodes ON DELETE CASCADE,
    PRIMARY KEY (entry, episode)
) WITHOUT ROWID;
CREATE INDEX episode_entries_by_episode ON episode_entries (episode);

-- An episode must not outlive what it quotes. It is dropped, and written again from what is left.
CREATE TRIGGER episode_dropped AFTER DELETE ON episodes BEGIN
    UPDATE sessions SET crystallised = 0 WHERE id = old.id;
END;
CREATE TRIGGER episode_loses_exchange AFTER DELETE ON exchanges BEGIN
    DELETE FROM episodes WHERE id = old.session;
END;
CREATE TRIGGER episode_loses_entry AFTER DELETE ON entries BEGIN
    DELETE FROM episodes WHERE id IN (SELECT episode FROM episode_entries WHERE entry = old.id);
END;
CREATE TRIGGER episode_entry_changes AFTER UPDATE OF tipo, estado, resumen, reason, ending ON entries BEGIN
    DELETE FROM episodes WHERE id IN (SELECT episode FROM episode_entries WHERE entry = old.id);
END;
