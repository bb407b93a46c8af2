"""Asking the memory, with or without an LLM."""
