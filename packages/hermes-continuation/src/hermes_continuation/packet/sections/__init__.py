"""Each section of a packet, from what was stated and what was gathered."""
