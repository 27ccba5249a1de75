"""One reader per format, each giving a `Conversation`. Every host's SQL and tool names stay in here."""
