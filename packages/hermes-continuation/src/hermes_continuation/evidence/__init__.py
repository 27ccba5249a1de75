"""What a conversation shows. Pure functions, apart from `documents`, which reads the project's Markdown."""
