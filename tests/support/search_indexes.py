"""Full-text indexes for the stand-in state.db. `tests/host/test_find.py` searches the real ones."""


def build_indexes(db, trigrams=True):
    """Of the rows stored so far. As in Hermes, the newer ones keep tool calls in a column of their own."""
    tables = {"messages_fts": "unicode61"}
    if trigrams:
        tables["messages_fts_trigram"] = "trigram"
    for table, tokenizer in tables.items():
        columns = "content, tool_calls" if db.newer else "content"
        values = columns if db.newer else "coalesce(content, '') || ' ' || coalesce(tool_calls, '')"
        db.sql(f"CREATE VIRTUAL TABLE {table} USING fts5({columns}, tokenize='{tokenizer}')")
        db.sql(f"INSERT INTO {table} (rowid, {columns}) SELECT id, {values} FROM messages")
