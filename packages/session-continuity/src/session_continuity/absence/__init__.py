"""What an absence means, and what to say about it. The time and the disk come in as arguments."""
