"""Answers to AI clients' hooks. `main.py` is the way in."""
