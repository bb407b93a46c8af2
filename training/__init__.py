"""Trains and measures the detector's model. Run `python -m training --help` from the repository."""
