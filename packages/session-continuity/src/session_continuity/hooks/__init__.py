"""What Hermes calls as a conversation goes on."""
