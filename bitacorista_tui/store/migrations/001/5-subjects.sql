-- A reply that recommended or used something that was ruled out at the time.
CREATE TABLE alerts (
    exchange INTEGER NOT NULL REFERENCES exchanges ON DELETE CASCADE,
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    quote TEXT NOT NULL,
    confirmed INTEGER NOT NULL, -- whether the ruling was certain when the reply came
    PRIMARY KEY (exchange, entry)
) WITHOUT ROWID;
CREATE INDEX alerts_by_entry ON alerts (entry);
