"""What each finished session came to."""
