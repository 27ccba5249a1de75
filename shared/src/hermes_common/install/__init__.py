"""Putting a plugin into Hermes as a folder that needs nothing else."""
