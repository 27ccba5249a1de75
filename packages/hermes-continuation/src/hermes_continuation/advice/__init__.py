"""Saying when a handoff is due. Nothing here does I/O."""
