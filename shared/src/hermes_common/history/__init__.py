"""Hermes' conversations, read from `state.db` or an export file and never changed."""
