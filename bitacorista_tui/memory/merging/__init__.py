"""Taking in another copy of a memory, so that all copies end the same in whatever order they meet."""
