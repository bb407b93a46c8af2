CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL DEFAULT (lower(hex(randomblob(8)))), -- its identity across export and ingest
    tipo TEXT NOT NULL,
    estado TEXT NOT NULL,
    resumen TEXT NOT NULL,
    contexto TEXT,
    subject TEXT,
    subject_key TEXT NOT NULL,
    reason TEXT,
    purpose TEXT,
    exchange INTEGER,
    session INTEGER,
    timestamp REAL NOT NULL,
    last_mention INTEGER NOT NULL,
    mentioned_at REAL NOT NULL,
    confidence REAL NOT NULL DEFAULT 1,
    importance INTEGER NOT NULL DEFAULT 3,
    expires REAL,
    origin TEXT NOT NULL,
    why TEXT,
    conecta_raw TEXT,
    ending TEXT,
    was TEXT,
    ruled_out INTEGER AS (
        CASE WHEN ending IS NULL THEN estado = 'DESCARTADO' OR tipo = 'DESCARTE'
        ELSE ending = 'replaced' AND tipo = 'DECISIÓN' END
    ),
    -- How much reviewing it is worth.
    worth REAL AS (
        confidence * importance
        * CASE WHEN tipo IN ('DESCARTE', 'DECISIÓN', 'PREFERENCIA') THEN 1 WHEN tipo = 'CORRECCIÓN' THEN 0.6 ELSE 0.3 END
    )
);
CREATE INDEX entries_by_subject ON entries (subject_key);
CREATE INDEX entries_by_state ON entries (estado, tipo, importance, timestamp) WHERE ending IS NULL;
CREATE INDEX entries_by_session ON entries (session);
CREATE INDEX entries_ruled_out ON entries (importance, timestamp) WHERE ruled_out;
CREATE INDEX entries_expiring ON entries (expires) WHERE expires IS NOT NULL;
CREATE INDEX entries_pending ON entries (worth)
    WHERE estado = 'INFERIDO' AND ending IS NULL AND tipo NOT IN ('PREGUNTA', 'CAMBIO-DE-TEMA');
CREATE INDEX entries_by_mention ON entries (mentioned_at, last_mention)
    WHERE estado = 'INFERIDO' AND ending IS NULL AND tipo NOT IN ('PREGUNTA', 'CAMBIO-DE-TEMA');

-- Running totals, so that counting does not slow down with the history.
CREATE TABLE tally (
    tipo TEXT, estado TEXT, ending TEXT, count INTEGER NOT NULL, PRIMARY KEY (tipo, estado, ending)
) WITHOUT ROWID;
CREATE TRIGGER tally_insert AFTER INSERT ON entries BEGIN
    INSERT INTO tally VALUES (new.tipo, new.estado, ifnull(new.ending, ''), 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER tally_update AFTER UPDATE OF tipo, estado, ending ON entries BEGIN
    UPDATE tally SET count = count - 1 WHERE (tipo, estado, ending) = (old.tipo, old.estado, ifnull(old.ending, ''));
    INSERT INTO tally VALUES (new.tipo, new.estado, ifnull(new.ending, ''), 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER tally_delete AFTER DELETE ON entries BEGIN
    UPDATE tally SET count = count - 1 WHERE (tipo, estado, ending) = (old.tipo, old.estado, ifnull(old.ending, ''));
END;

CREATE TABLE citations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    exchange INTEGER NOT NULL REFERENCES exchanges ON DELETE CASCADE,
    tipo TEXT NOT NULL,
    quote TEXT NOT NULL,
    UNIQUE (entry, exchange)
);
CREATE INDEX citations_by_exchange ON citations (exchange);

CREATE TABLE edges (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    target INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    kind TEXT NOT NULL,
    weight REAL NOT NULL DEFAULT 1,
    proposed INTEGER NOT NULL DEFAULT 0,
    UNIQUE (source, target, kind)
);
CREATE INDEX edges_by_target ON edges (target, kind);
CREATE INDEX edges_by_kind ON edges (kind, weight);

CREATE TABLE tags (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    tag TEXT NOT NULL,
    UNIQUE (entry, tag)
);
CREATE INDEX tags_by_name ON tags (tag);
