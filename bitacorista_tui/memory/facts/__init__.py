"""Lasting facts that agents and programs store."""
