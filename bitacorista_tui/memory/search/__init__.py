"""Search over one memory."""
