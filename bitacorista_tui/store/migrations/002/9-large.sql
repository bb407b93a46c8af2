-- So that a search for a time does not read every entry, nor counting what waits to be distilled every exchange.
CREATE INDEX entries_by_time ON entries (timestamp);
CREATE INDEX exchanges_not_sent ON exchanges (n) WHERE user IS NULL OR rewound OR voice != 'own' OR key GLOB 'track:*';
