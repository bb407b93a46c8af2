-- So that a search for a time does not read every entry, nor counting what waits to be distilled every exchange.
CREATE INDEX entries_by_time ON entries (timestamp);
CREATE INDEX exchanges_not_sent ON exchanges (n) WHERE user IS NULL OR rewound OR voice != 'own' OR key GLOB 'track:*';

-- Erasing an episode's terms takes tens of milliseconds, so a verdict only marks it as due, which hides it.
-- Words that are replaced still take it with them at once.
DROP TRIGGER episode_entry_changes;
CREATE TRIGGER episode_entry_changes AFTER UPDATE OF tipo, estado, reason, ending ON entries BEGIN
    UPDATE sessions SET crystallised = 0 WHERE id IN (SELECT episode FROM episode_entries WHERE entry = old.id);
END;
CREATE TRIGGER episode_entry_reworded AFTER UPDATE OF resumen, reason ON entries
WHEN new.resumen != old.resumen OR (old.reason IS NOT NULL AND new.reason IS NOT old.reason) BEGIN
    DELETE FROM episodes WHERE id IN (SELECT episode FROM episode_entries WHERE entry = old.id);
END;

-- The resumen's bans are few among all that is ruled out.
CREATE INDEX entries_banned ON entries (importance, timestamp) WHERE ruled_out AND ifnull(was, estado) != 'INFERIDO';
