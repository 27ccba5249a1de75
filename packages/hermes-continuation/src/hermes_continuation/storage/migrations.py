"""The formats of hermes-continuation's own database, oldest first."""

MIGRATIONS = (
    (
        # Every packet that this profile wrote. `carried` is what a later packet inherits from it.
        """CREATE TABLE packets (
            id TEXT PRIMARY KEY, created_at REAL NOT NULL, path TEXT NOT NULL, digest TEXT NOT NULL,
            person TEXT NOT NULL, chat TEXT NOT NULL, project TEXT NOT NULL, session_id TEXT NOT NULL,
            carried TEXT NOT NULL, state TEXT NOT NULL, received_by TEXT)""",
        "CREATE INDEX packets_by_person ON packets (person, chat, created_at)",
        "CREATE INDEX packets_by_receiver ON packets (received_by)",
        """CREATE TABLE sessions (
            session_id TEXT PRIMARY KEY, mark TEXT NOT NULL, extra_messages INTEGER NOT NULL,
            extra_calls INTEGER NOT NULL, compactions INTEGER NOT NULL, reminded TEXT NOT NULL,
            shown INTEGER NOT NULL, held_turns INTEGER NOT NULL, held_done INTEGER NOT NULL)""",
        # Hermes stores no folder for a terminal session that began with /new.
        "CREATE TABLE folders (session_id TEXT PRIMARY KEY, path TEXT NOT NULL)",
        "CREATE TABLE mutes (subject TEXT PRIMARY KEY)",
        "CREATE TABLE notices (subject TEXT PRIMARY KEY, at REAL NOT NULL, state TEXT NOT NULL)",
    ),
    (
        # Both are by a conversation's key, and hold JSON.
        "CREATE TABLE readings (key TEXT PRIMARY KEY, reading TEXT NOT NULL)",
        "CREATE TABLE corrections (key TEXT NOT NULL, finding TEXT NOT NULL)",
        "CREATE INDEX corrections_by_key ON corrections (key)",
    ),
    (
        # What `rules` last showed to each person in each chat, as JSON.
        """CREATE TABLE listings (
            person TEXT NOT NULL, chat TEXT NOT NULL, listing TEXT NOT NULL, PRIMARY KEY (person, chat))""",
    ),
    (
        """CREATE TABLE deliveries (
            session_id TEXT NOT NULL, kind TEXT NOT NULL, subject TEXT NOT NULL, person TEXT NOT NULL,
            chat TEXT NOT NULL, at REAL NOT NULL, packet_id TEXT NOT NULL, asked_for INTEGER NOT NULL,
            progress TEXT NOT NULL, marker TEXT NOT NULL, position INTEGER NOT NULL,
            compaction TEXT NOT NULL, repeats INTEGER NOT NULL, losses INTEGER NOT NULL,
            PRIMARY KEY (session_id, kind, subject))""",
        """INSERT OR IGNORE INTO deliveries
            SELECT received_by, 'packet', path, person, chat, created_at, id, 0,
                CASE state WHEN 'assigned' THEN 'due' ELSE 'settled' END, '', 0, '', 0, 0
            FROM packets WHERE received_by IS NOT NULL""",
        "ALTER TABLE packets ADD COLUMN made_in TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE packets ADD COLUMN successor TEXT",
        """CREATE TABLE compactions (
            session_id TEXT NOT NULL, mark TEXT NOT NULL, reading TEXT NOT NULL, tries INTEGER NOT NULL,
            gave_record INTEGER NOT NULL, PRIMARY KEY (session_id, mark))""",
        "CREATE TABLE model_calls (purpose TEXT PRIMARY KEY, calls INTEGER NOT NULL)",
        "CREATE TABLE switches (chat TEXT PRIMARY KEY, enabled INTEGER NOT NULL)",
    ),
)
