-- Each row holds the terms that store/words.py made of a text. Keeping them lets a row be erased exactly,
-- whatever stemmer wrote it. An exchange has a row for each side: 2n for the user, 2n + 1 for the reply.
CREATE VIRTUAL TABLE entry_terms USING fts5(terms, tokenize = "ascii tokenchars '+#@_'", columnsize = 0);
CREATE VIRTUAL TABLE exchange_terms USING fts5(terms, tokenize = "ascii tokenchars '+#@_'", columnsize = 0);
CREATE VIRTUAL TABLE episode_terms USING fts5(terms, tokenize = "ascii tokenchars '+#@_'", columnsize = 0);
INSERT INTO entry_terms (entry_terms, rank) VALUES ('secure-delete', 1);
INSERT INTO exchange_terms (exchange_terms, rank) VALUES ('secure-delete', 1);
INSERT INTO episode_terms (episode_terms, rank) VALUES ('secure-delete', 1);

CREATE TABLE unembedded (kind TEXT NOT NULL, number INTEGER NOT NULL, PRIMARY KEY (kind, number)) WITHOUT ROWID;

-- One for each passage. The id packs kind, number and passage (see store/vectors.py); an episode's is 256 * number.
-- The sqlite-vec tables that speed up searching these are made with the first vector, so writing needs no extension.
CREATE TABLE vectors (
    id INTEGER PRIMARY KEY,
    model TEXT NOT NULL,
    side INTEGER NOT NULL, -- which of its item's texts: 1 for a reply
    start INTEGER NOT NULL, -- where the passage begins in its text
    vector BLOB NOT NULL -- int8
);

CREATE TRIGGER episode_unindexed AFTER DELETE ON episodes BEGIN
    DELETE FROM episode_terms WHERE rowid = old.id;
    DELETE FROM unembedded WHERE kind = 'episode' AND number = old.id;
    DELETE FROM vectors WHERE id BETWEEN 256 * old.id AND 256 * old.id + 255;
END;
