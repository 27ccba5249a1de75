"""Hermes' conversations, in `state.db` and in its exports."""
