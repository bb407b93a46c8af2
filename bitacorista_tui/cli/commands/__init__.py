"""One module a group of commands. `cli/index.py` lists them."""
