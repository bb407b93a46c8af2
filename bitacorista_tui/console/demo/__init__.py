"""The example conversation."""
