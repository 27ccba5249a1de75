"""What the plugin does during a turn."""
