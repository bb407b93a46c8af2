"""Actions of several steps that work on every screen."""
