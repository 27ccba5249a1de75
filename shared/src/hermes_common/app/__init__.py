"""Putting a plugin together, and what every plugin has: `status`, `install` and its bundle."""
