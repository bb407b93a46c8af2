ALTER TABLE exchanges ADD COLUMN dated INTEGER NOT NULL DEFAULT 1;
ALTER TABLE exchanges ADD COLUMN voice TEXT NOT NULL DEFAULT 'own';

-- The files that the assistant changed in an exchange: paths only, relative to the project when inside it.
CREATE TABLE changed_files (
    exchange INTEGER NOT NULL REFERENCES exchanges ON DELETE CASCADE,
    path TEXT NOT NULL,
    PRIMARY KEY (exchange, path)
) WITHOUT ROWID;
CREATE INDEX changed_files_by_path ON changed_files (path);

ALTER TABLE entries ADD COLUMN question TEXT;
ALTER TABLE entries ADD COLUMN pinned INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN aliases TEXT;
ALTER TABLE entries ADD COLUMN tasks TEXT;
ALTER TABLE entries ADD COLUMN paths TEXT;
