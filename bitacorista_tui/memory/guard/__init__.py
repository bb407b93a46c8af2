"""Notices when a reply, a command or an edit goes against what is ruled out."""
