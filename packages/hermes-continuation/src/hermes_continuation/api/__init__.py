"""What the plugin can do. Commands, tools and hooks all call it, and put its answers into words."""
