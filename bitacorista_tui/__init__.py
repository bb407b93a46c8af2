"""A logbook for long AI conversations."""

__version__ = "0.1.0"
