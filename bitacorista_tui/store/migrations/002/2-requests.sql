-- The ending that an agent has asked for, until the person grants or refuses it.
ALTER TABLE entries ADD COLUMN requested TEXT;
CREATE INDEX entries_requested ON entries (id) WHERE requested IS NOT NULL;
