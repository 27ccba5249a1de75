"""Every import of Hermes, and every difference between its versions."""
