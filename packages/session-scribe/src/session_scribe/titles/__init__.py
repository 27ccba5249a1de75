"""Decisions about titles and reports. Nothing here does I/O, and the model comes as an argument."""
