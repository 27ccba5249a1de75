"""What the plugin does as Hermes runs."""
