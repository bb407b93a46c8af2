"""Finding things: reading a query, embedding text and ranking what the store returns."""
