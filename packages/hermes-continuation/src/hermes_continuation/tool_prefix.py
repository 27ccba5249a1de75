"""How the names of this plugin's own tools begin."""

TOOL_PREFIX = "hermes_handoff"
