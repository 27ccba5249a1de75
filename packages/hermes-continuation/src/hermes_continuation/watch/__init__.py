"""Saying when a handoff is due."""
