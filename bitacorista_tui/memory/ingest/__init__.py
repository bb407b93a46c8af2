"""Taking conversations in, from files, hooks and programs."""
