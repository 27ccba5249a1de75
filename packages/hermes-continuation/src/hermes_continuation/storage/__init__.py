"""The only SQL, and the only file writes."""
