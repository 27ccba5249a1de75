"""The command table."""

from hermes_common.commands.table import STANDARD_COMMANDS, Command, Option, Plugin

from . import __version__
from .schema import MIGRATIONS
from .settings import Settings

_REPO = Option("--repo", "The project's folder. Default: this one, or the session's.", value="DIR")
_LOCALE = Option("--locale", "en, zh-TW or zh-CN. Default: Hermes' language.", value="NAME")
_EVIDENCE = (
    _REPO,
    Option("--session", "Take the evidence from this session.", value="ID"),
    Option("--from", "Take it from an export, or JSON with `messages`.", value="FILE", terminal_only=True),
    Option("--no-session", "Use only what is typed.", "switch"),
    Option("--goal", "The goal, in place of the session's."),
    Option("--next", "The next task."),
    Option("--in-progress", "The work under way."),
    Option("--verified", "A check that passed.", "list"),
    Option("--failing", "A check that fails.", "list"),
    Option("--not-run", "A check that has not run.", "list"),
    Option("--auto-task-state", "Read task state from PROGRESS.md, README.md and docs/.", "switch"),
    Option("--no-auto-task-state", "Don't. This is the default for `create` only.", "switch"),
    _LOCALE,
)
_EXPLICIT = Option("--explicit-request", "The user asked for a handoff.", "switch")
_PACKET = Option("packet", "Its .json or .md file, or its id. Default: the newest.", "words", value="PACKET")

COMMANDS = (
    Command(
        "create",
        "Write a handoff packet. After /new, the next session has it.",
        ".actions.create:create",
        (
            *_EVIDENCE,
            Option("--completed", "Work that is done.", "list"),
            Option("--blocker", "A known blocker.", "list"),
            Option("--do-not-touch", "Something to leave alone.", "list"),
            Option("--output-dir", "Where to write. Default: .hermes/handoffs in the project.", value="DIR"),
            Option("--no-model", "Don't ask the model for decisions and dead ends.", "switch"),
        ),
        ("create", 'create --goal "Ship the importer" --next "Run the migration"'),
    ),
    Command(
        "resume",
        "Print a packet's prompt, and report what has changed since.",
        ".actions.packets:resume",
        (_PACKET, Option("--markdown", "Put a heading first.", "switch"), _REPO, _LOCALE),
        ("resume", "resume .hermes/handoffs/20260514-222212-handoff.json"),
    ),
    Command(
        "prepare", "Preview a handoff. Writes nothing.", ".actions.assess:prepare", _EVIDENCE, ("prepare",)
    ),
    Command(
        "doctor",
        "Say whether a handoff is due, and why. Writes nothing.",
        ".actions.assess:doctor",
        (*_EVIDENCE, _EXPLICIT),
        ("doctor", "doctor --json"),
    ),
    Command(
        "watch",
        "Check tool calls, minutes and changed files against the thresholds.",
        ".actions.watch:watch",
        (
            *_EVIDENCE,
            _EXPLICIT,
            Option("--tool-calls", "Default: the session's.", "number", value="N"),
            Option("--elapsed-minutes", "Default: the session's active minutes.", "number", value="N"),
            Option("--dirty-threshold", "Changed files that count.", "number", 1, "N"),
            Option(
                "--all", "Print a notice for each of watch_repos that is due.", "switch", terminal_only=True
            ),
            Option("--trigger", "What the log says started --all: cli or cron.", default="cli", value="NAME"),
        ),
        ("watch", "watch --all"),
    ),
    Command(
        "list",
        "List packets, newest first.",
        ".actions.packets:listing",
        (Option("count", "How many to show.", "number", 20, "N"), _REPO, _LOCALE),
        ("list",),
    ),
    Command("show", "Print a whole packet.", ".actions.packets:show", (_PACKET, _REPO, _LOCALE), ("show",)),
    Command(
        "mute",
        "Stop the handoff notices in this session or, from a shell, in all terminal sessions.",
        ".actions.mute:mute",
        (Option("--all", "In later sessions of this chat or terminal too.", "switch"), _LOCALE),
        ("mute", "mute --all"),
    ),
    Command("unmute", "Allow them again.", ".actions.mute:unmute", (_LOCALE,), ("unmute",)),
    Command(
        "schedule",
        "Have Hermes' scheduler run `watch --all` and deliver its notices.",
        ".actions.schedule:schedule",
        (
            Option("--every", "How often, such as 30m or 2h.", default="30m", value="TIME"),
            Option("--deliver", "A Hermes target: feishu, telegram:CHAT_ID, ...", value="TARGET"),
            Option("--off", "Remove the job.", "switch"),
            _LOCALE,
        ),
        ("schedule --every 30m --deliver feishu", "schedule --off"),
        terminal_only=True,
    ),
    Command(
        "review",
        "Sum up the watch log, and suggest thresholds.",
        ".actions.review:review",
        (Option("--days", "How far back to look.", "number", 90, "N"), _LOCALE),
        ("review --days 14",),
    ),
    *STANDARD_COMMANDS,
)

PLUGIN = Plugin(
    name="hermes-continuation",
    version=__version__,
    summary="Carries work into a fresh session, from evidence.",
    package=__name__.rpartition(".")[0],
    cli="hermes-handoff",
    subcommand="handoff",
    slash="continuation",
    settings=Settings,
    section=("plugins", "config", "hermes-continuation"),
    migrations=MIGRATIONS,
    commands=COMMANDS,
    hooks=(
        *("pre_llm_call", "transform_llm_output", "post_llm_call", "on_session_end"),
        *("on_session_finalize", "pre_gateway_dispatch"),
    ),
    tools=tuple(f"hermes_handoff_{verb}" for verb in ("create", "resume", "prepare", "doctor", "watch")),
    before_uninstall=".actions.schedule:remove_job",
    chat_reply=".chat:reply",
)
