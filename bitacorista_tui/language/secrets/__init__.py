"""How a secret is known: by its own shape, or by its place. `language/redaction.py` is the way in."""
