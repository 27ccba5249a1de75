"""The plugin's own database: the only SQL, and the only writes."""
