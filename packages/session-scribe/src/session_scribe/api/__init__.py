"""What the plugin can do. Each function takes a profile and who is asking, and returns dataclasses."""
