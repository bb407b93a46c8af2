"""The optional LLM providers."""
