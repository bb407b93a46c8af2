"""The only SQL. Start at `facade.Store`."""
