"""The full-screen console. `app.py` is the way in, and `actions.py` lists all that it can do."""
