"""Words as data, a file per language, and the little that is decided from words alone."""
