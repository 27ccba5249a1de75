"""A small plugin that keeps notes on sessions, to test hermes-common with no real plugin installed."""
