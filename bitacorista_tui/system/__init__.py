"""Folders, files, settings, times and the wording of messages."""
