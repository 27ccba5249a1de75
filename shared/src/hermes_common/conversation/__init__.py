"""A conversation, whichever agent held it: who said what, and what was done. Nothing here does I/O."""
