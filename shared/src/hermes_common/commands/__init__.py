"""A command is declared once, and serves the CLI, `hermes NAME`, `/NAME` and the agent's tools."""
