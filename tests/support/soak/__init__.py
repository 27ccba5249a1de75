"""The parts of the soak: who does the work, what goes wrong, and what must outlast it."""
