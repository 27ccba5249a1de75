"""What the plugin is called, and what it keeps in a profile."""

from pathlib import Path

from hermes_common.profile.profile import PluginInfo, Tab

from . import __version__
from .settings import Settings
from .storage.migrations import MIGRATIONS

INFO = PluginInfo(
    name="hermes-continuation",
    version=__version__,
    summary="Carries work into a fresh session, from evidence.",
    folder=Path(__file__).parent,
    cli="hermes-handoff",
    subcommand="handoff",
    slash="continuation",
    settings=Settings,
    chat_folders=lambda settings: settings.chat_folders,
    section=("plugins", "config", "hermes-continuation"),
    migrations=MIGRATIONS,
    tab=Tab(label="Handoffs", icon="Package"),
    log="logs/handoff_watch.jsonl",
)
