"""The command table."""

from hermes_common.commands.table import STANDARD_COMMANDS, Command, Option, Plugin

from . import __version__
from .schema import MIGRATIONS
from .settings import Settings

_SESSION = Option("session", "An id, the start of one, or a present or past title.", "words", value="SESSION")
_COUNT = Option("count", "How many to show.", "number", 20, "N")
_NO_MODEL = Option("--no-model", "Take titles from the conversation's own phrases.", "switch")
_LIMIT = Option("--limit", "Only the newest N sessions.", "number", value="N")
_JOBS = Option("--jobs", "Requests at once. Default: 8, or 1 for a local model.", "number", value="N")

COMMANDS = (
    Command(
        "list", "List recent sessions that have a title.", ".actions.browse:titled", (_COUNT,), ("list 5",)
    ),
    Command("missing", "List sessions with no title.", ".actions.browse:missing", (_COUNT,), ("missing",)),
    Command(
        "show",
        "Show a session's title, who set it, and its past titles.",
        ".actions.browse:show",
        (_SESSION,),
        ("show 20260514_2222", "show Router DNS setup"),
    ),
    Command(
        "retitle",
        "Title one session afresh, or all untitled history.",
        ".actions.retitle:retitle",
        (
            _SESSION,
            Option("--scan", "Title every untitled session.", "switch"),
            Option("--dry-run", "Show the titles and change none.", "switch"),
            *(_NO_MODEL, _LIMIT, _JOBS),
        ),
        ("retitle --scan --dry-run", "retitle 20260514_222212_b755f7"),
    ),
    Command(
        "audit",
        "Check titles against their conversations, and preview better ones.",
        ".actions.audit:audit",
        (
            Option("--apply", "Write what the last audit previewed.", "switch"),
            Option("--include-unknown", "Also change titles that a person may have set.", "switch"),
            *(_NO_MODEL, _LIMIT, _JOBS),
        ),
        ("audit --limit 100", "audit --apply --limit 100"),
    ),
    Command(
        "rename",
        "Set a title yourself. It is never changed for you.",
        ".actions.edit:rename",
        (
            Option("session", "An id, the start of one, or `.` for this session.", value="SESSION"),
            Option("title", "The new title.", "words", value="TITLE"),
        ),
        ("rename 20260514_2222 Q3 budget",),
    ),
    Command(
        "undo",
        "Restore the titles from before your last command, or one session's last title.",
        ".actions.edit:undo",
        (_SESSION,),
        ("undo", "undo 20260514_2222"),
    ),
    Command(
        "suggest",
        "Print a title and write nothing.",
        ".actions.suggest:suggest",
        (
            _SESSION,
            Option("--from", "An export, or JSON with `messages`.", value="FILE", terminal_only=True),
            *(_NO_MODEL, _JOBS),
        ),
        ("suggest", "suggest --from export.jsonl --no-model --json"),
    ),
    Command(
        "make",
        "Write a Markdown report of a session.",
        ".actions.make:make",
        (_SESSION, Option("--no-model", "Leave out the model's summary.", "switch")),
        ("make", "make 20260514_2222 --no-model"),
    ),
    Command("on", "Turn automatic titles on, for this chat or profile.", ".actions.switch:on", (), ("on",)),
    Command(
        "off", "Turn automatic titles off, for this chat or profile.", ".actions.switch:off", (), ("off",)
    ),
    *STANDARD_COMMANDS,
)

PLUGIN = Plugin(
    name="session-scribe",
    version=__version__,
    summary="Titles each conversation by what happened in it.",
    package=__name__.rpartition(".")[0],
    cli="session-scribe",
    subcommand="scribe",
    slash="scribe",
    settings=Settings,
    section=("scribe",),
    migrations=MIGRATIONS,
    commands=COMMANDS,
    hooks=("pre_llm_call", "on_session_end", "on_session_finalize", "pre_gateway_dispatch"),
    default_command="status",
    status_details=".actions.switch:status_details",
)
