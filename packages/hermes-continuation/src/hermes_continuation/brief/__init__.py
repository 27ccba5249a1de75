"""What the user wants now, and what still binds. Nothing here does I/O."""
