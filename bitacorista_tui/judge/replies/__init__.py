"""Whether a reply proposes or uses something."""
