"""The command line: parse, call the memory, show."""
