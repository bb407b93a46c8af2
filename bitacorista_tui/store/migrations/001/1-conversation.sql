CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE sessions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    code TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    conversation TEXT,
    client TEXT,
    started REAL NOT NULL,
    last_active REAL NOT NULL,
    closed INTEGER NOT NULL DEFAULT 0,
    crystallised INTEGER NOT NULL DEFAULT 0 -- cleared by each new exchange
);
CREATE INDEX sessions_by_conversation ON sessions (conversation);
CREATE INDEX sessions_to_crystallise ON sessions (last_active) WHERE NOT crystallised;

CREATE TABLE exchanges (
    n INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    session INTEGER NOT NULL REFERENCES sessions,
    timestamp REAL NOT NULL,
    source TEXT,
    rewound INTEGER NOT NULL DEFAULT 0,
    user TEXT,
    assistant TEXT
);
CREATE INDEX exchanges_by_session ON exchanges (session);
CREATE INDEX exchanges_by_time ON exchanges (timestamp);

-- What was deleted, so that no ingest or scan brings it back. The key is an exchange's key, an entry's
-- uid or a session's code. With a tipo, it stands only for that exchange's entries of that type.
CREATE TABLE tombstones (key TEXT NOT NULL, tipo TEXT NOT NULL, PRIMARY KEY (key, tipo)) WITHOUT ROWID;
