"""When two wordings name the same thing."""
