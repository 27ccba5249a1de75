"""What a handoff is about."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class HandoffScope:
    """What is not given is found from where the caller is."""

    cwd: Path
    in_chat: bool = False
    project: Path | None = None
    session_id: str = ""
    transcript: str = ""  # another agent's name, or a path as typed, from `cwd`
    no_session: bool = False
    read_documents: bool = False
