"""What a conversation's tool calls show. Nothing here does I/O."""
