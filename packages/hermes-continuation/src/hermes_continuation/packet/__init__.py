"""Handoff packets: what one holds, building it, and rendering it. Nothing here does I/O."""
