"""Joining a project's tracks to its memory."""
