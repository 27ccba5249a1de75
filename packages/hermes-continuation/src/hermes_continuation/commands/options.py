"""The options that several commands share, and reading them."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from hermes_common.base.errors import UserError
from hermes_common.base.files import typed_path
from hermes_common.commands.command import Invocation, Place
from hermes_common.commands.options import option, prose_option
from hermes_common.languages.locale import locale_named

from ..settings import Settings

if TYPE_CHECKING:
    from ..api.scope import HandoffScope
    from ..packet.inputs import StatedValues
    from ..phrases import Phrases


def repo_option(tool_name: str = "") -> str:
    return option(
        "", "The project's folder. Default: this one, or the session's.", value="DIR", tool_name=tool_name
    )


def session_option() -> str:
    return option("", "Read this session: its id or its title.", value="SESSION", has_spaces=True)


def from_option() -> str:
    return option(
        "",
        "Read a session file of Claude Code, Codex or pi, a Hermes export, or JSON with `messages`. "
        "The word claude, codex or pi takes that agent's newest session for this project.",
        value="FILE",
        terminal_only=True,
    )


def no_model_option() -> bool:
    return option(False, "Don't have the model read the conversation.")


def locale_option(tool_name: str = "") -> str:
    return option("", "en, zh-TW or zh-CN. Default: Hermes' language.", value="NAME", tool_name=tool_name)


@dataclass(frozen=True, kw_only=True)
class EvidenceOptions:
    repo: str = repo_option(tool_name="repo_path")
    session: str = session_option()
    from_: str = from_option()
    no_session: bool = option(False, "Use only what is typed.")
    goal: str | None = prose_option(None, "The goal, in place of the session's.", tool_name="goal")
    next: str = prose_option("", "The next task.", tool_name="next_task")
    in_progress: str = prose_option("", "The work under way.", tool_name="active_task")
    verified: tuple[str, ...] = prose_option((), "A check that passed.", tool_name="verified")
    failing: tuple[str, ...] = prose_option((), "A check that fails.", tool_name="failing")
    not_run: tuple[str, ...] = prose_option((), "A check that has not run.", tool_name="not_run")
    auto_task_state: bool = option(
        False, "Read task state from PROGRESS.md, README.md and docs/.", tool_name="auto_task_state"
    )
    no_auto_task_state: bool = option(False, "Don't. This is the default for `create` only.")
    locale: str = locale_option(tool_name="locale")

    def scope(self, place: Place, *, documents_by_default: bool) -> "HandoffScope":
        from ..api.scope import HandoffScope

        return HandoffScope(
            cwd=place.cwd,
            in_chat=place.in_chat,
            project=optional_path(self.repo, place),
            session_id=self.session,
            transcript=self.from_,
            no_session=self.no_session,
            read_documents=(self.auto_task_state or documents_by_default) and not self.no_auto_task_state,
        )

    def stated(self, place: Place) -> "StatedValues":
        from ..packet.inputs import StatedValues

        return StatedValues(
            goal=(self.goal or "").strip(),
            next_task=self.next.strip(),
            in_progress=self.in_progress.strip(),
            verified=stripped(self.verified),
            failing=stripped(self.failing),
            not_run=stripped(self.not_run),
            by_agent=place.by_agent,
        )


def stripped(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(item.strip() for item in items if item.strip())


def optional_path(text: str, place: Place) -> Path | None:
    return typed_path(text, place.cwd) if text else None


def source_flags(session_id: str, transcript: str) -> str:
    """What to put after a command so that it reads the same conversation."""
    words = []
    if transcript:
        words += ["--from", transcript]
    if session_id:
        words += ["--session", session_id]
    return f" {shlex.join(words)}" if words else ""


def chosen_locale(name: str) -> str:
    """Empty if none was named."""
    if name and not name.lower().startswith(("en", "zh")):
        raise UserError(f"There is no locale {name!r}. Use en, zh-TW or zh-CN.")
    return locale_named(name) if name else ""


def phrases_for(call: Invocation[Settings], locale: str) -> "Phrases":
    from ..phrases import phrases_in

    return phrases_in(chosen_locale(locale) or call.profile.locale)
