"""Rules that pass between a memory and what is around it: other projects, and the files that clients load."""
