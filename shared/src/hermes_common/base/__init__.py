"""Plumbing on the standard library alone, which knows nothing of Hermes."""
