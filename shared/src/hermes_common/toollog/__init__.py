"""What the agent did, read from its tool calls and their results."""
