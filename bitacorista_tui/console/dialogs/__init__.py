"""Small windows that ask for one thing, over the current screen."""
