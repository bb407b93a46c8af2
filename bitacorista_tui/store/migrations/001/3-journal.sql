CREATE TABLE actions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    verb TEXT NOT NULL,
    origin TEXT NOT NULL,
    timestamp REAL NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0,
    undoable INTEGER NOT NULL
);
CREATE INDEX actions_to_undo ON actions (id) WHERE undoable AND NOT undone;

-- `entry` has no foreign key: the history of an entry outlives undoing its creation.
CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    action INTEGER NOT NULL REFERENCES actions,
    entry INTEGER NOT NULL,
    "table" TEXT NOT NULL,
    row INTEGER NOT NULL,
    before TEXT,
    after TEXT
);
CREATE INDEX changes_by_action ON changes (action);
CREATE INDEX changes_by_entry ON changes (entry);
