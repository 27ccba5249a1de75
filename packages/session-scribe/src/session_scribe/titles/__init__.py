"""Decisions about titles. Nothing here does I/O."""
