-- The memory's copy of the tracks. The files are the source of truth, and all this can be rebuilt from them.
CREATE TABLE tracks (
    root TEXT NOT NULL,
    id TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    title TEXT NOT NULL DEFAULT '',
    status TEXT NOT NULL DEFAULT '',
    urgency INTEGER NOT NULL DEFAULT 0,
    updated_at TEXT NOT NULL DEFAULT '',
    open_tasks TEXT NOT NULL DEFAULT '[]',
    PRIMARY KEY (root, id)
);

-- Each decision and log line is an exchange. Worktrees hold the same lines, so one exchange can have several rows.
CREATE TABLE track_lines (
    root TEXT NOT NULL,
    track TEXT NOT NULL,
    exchange INTEGER NOT NULL REFERENCES exchanges ON DELETE CASCADE,
    PRIMARY KEY (root, track, exchange)
) WITHOUT ROWID;
CREATE INDEX track_lines_by_exchange ON track_lines (exchange);
