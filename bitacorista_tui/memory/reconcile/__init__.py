"""Statements to entries: repeats, changes of mind and conflicts."""
