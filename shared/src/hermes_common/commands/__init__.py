"""One command table behind three front ends: the CLI, `hermes NAME` and `/NAME`."""
