-- The exchanges that a reader has been paid to read.
CREATE TABLE distilled (
    exchange INTEGER PRIMARY KEY REFERENCES exchanges ON DELETE CASCADE,
    usable INTEGER NOT NULL, -- 0 if nothing could be made of the answer
    action INTEGER REFERENCES actions ON DELETE SET NULL, -- the step that stored its facts, which may have been undone since
    left_open TEXT -- one item a line
);
CREATE INDEX distilled_by_action ON distilled (action);
