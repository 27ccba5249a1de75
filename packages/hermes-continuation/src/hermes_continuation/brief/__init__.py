"""What the user wants now, and what still binds. The model reads, and code verifies."""
