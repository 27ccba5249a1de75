"""The only imports of Hermes, and every difference between its versions."""
