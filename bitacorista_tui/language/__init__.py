"""Reading text: the parser, the stemmer, word lists, aliases and redaction."""
