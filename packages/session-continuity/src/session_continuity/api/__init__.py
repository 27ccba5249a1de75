"""What the plugin can do, for any front end: `presence` serves a caller, and `turns` serves a turn."""
