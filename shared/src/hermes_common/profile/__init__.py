"""One plugin in one Hermes home: its settings, its data and its health."""
