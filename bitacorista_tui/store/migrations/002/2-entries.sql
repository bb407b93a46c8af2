-- The ending that an agent has asked for, until the person grants or refuses it.
ALTER TABLE entries ADD COLUMN requested TEXT;
CREATE INDEX entries_requested ON entries (id) WHERE requested IS NOT NULL;

-- Format 1 confirmed a guess when the exchange seemed to bear it out. Unless a person has touched it, it is a guess again.
CREATE TEMP TABLE promoted AS SELECT id FROM entries e
WHERE origin = 'detector' AND why GLOB '*; it changes E[0-9]*' AND NOT EXISTS (
    SELECT 1 FROM changes c JOIN actions a ON a.id = c.action WHERE c.entry = e.id AND a.origin = 'person' AND NOT a.undone
);
UPDATE entries SET estado = iif(ending IS NULL, 'INFERIDO', estado), was = iif(ending IS NULL, was, 'INFERIDO')
WHERE id IN promoted;

-- A confirmed entry that only such guesses had retired holds again, in conflict with them.
CREATE TEMP TABLE restored AS SELECT id FROM entries e
WHERE ending IN ('replaced', 'revived', 'deprecated') AND was IN ('FIRME', 'DESCARTADO')
    AND (SELECT min(source IN promoted AND (SELECT ending IS NULL FROM entries WHERE id = source))
        FROM edges WHERE target = e.id AND kind = 'SUPERSEDES')
    AND NOT (ending = 'revived' AND tipo = 'DECISIÓN' AND was = 'FIRME');
UPDATE entries SET estado = was, ending = NULL, was = NULL WHERE id IN restored;
UPDATE OR REPLACE edges SET kind = 'CONTRADICTS', weight = 0.9, proposed = 1
WHERE kind = 'SUPERSEDES' AND target IN restored;
DROP TABLE promoted;
DROP TABLE restored;

INSERT INTO meta SELECT 'rescan due', '1' WHERE EXISTS (SELECT 1 FROM exchanges);
