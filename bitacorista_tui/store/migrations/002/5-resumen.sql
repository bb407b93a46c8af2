CREATE INDEX entries_pinned ON entries (id) WHERE pinned;
CREATE INDEX entries_pending_by_author ON entries (origin = 'detector', worth)
    WHERE estado = 'INFERIDO' AND ending IS NULL AND tipo NOT IN ('PREGUNTA', 'CAMBIO-DE-TEMA');
CREATE INDEX sessions_by_activity ON sessions (last_active);

-- An episode quotes only turns that are trusted and were not rewound, so it is written again when that changes.
CREATE TRIGGER episode_exchange_changes AFTER UPDATE OF voice, rewound ON exchanges
WHEN new.voice != old.voice OR new.rewound != old.rewound BEGIN
    DELETE FROM episodes WHERE id = new.session;
    UPDATE sessions SET crystallised = 0 WHERE id = new.session;
END;
