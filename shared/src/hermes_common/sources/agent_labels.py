"""The `source` that each other agent's sessions are given."""

CLAUDE = "claude-code"
CODEX = "codex"
PI = "pi"
