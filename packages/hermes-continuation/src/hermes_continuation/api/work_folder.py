"""Where a conversation's work really happened, which may not be where it began."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from hermes_common.base import git
from hermes_common.conversation.file_uses import file_uses
from hermes_common.conversation.paths import is_from_home
from hermes_common.conversation.steps import Step
from hermes_common.sources.agents import AGENTS

from .projects import can_be_project, project_root

_RECENT_EDITS = 20


def work_folder(steps: Sequence[Step], start: Path | None, hermes_home: Path) -> Path | None:
    """The project of the last edit if the agent went there, or else the one with most of the recent edits."""
    edited = _recent_edits(steps, start)
    roots = [root for path in edited if (root := _project_holding(path, start, hermes_home))]
    if not roots:
        return start
    root = roots[0] if _went_into(roots[0], steps) else Counter(roots).most_common(1)[0][0]
    return start if start and root == project_root(start) else root


def _recent_edits(steps: Sequence[Step], start: Path | None) -> list[Path]:
    """The newest first. A subagent may have a worktree to itself, so the agent's own edits lead."""
    own = [step for step in steps if not step.subagent]
    return _edited_paths(own, start) or _edited_paths(steps, start)


def _edited_paths(steps: Sequence[Step], start: Path | None) -> list[Path]:
    paths: list[Path] = []
    for step in reversed(steps):
        names = [use.path for use in file_uses(step) if use.action != "read" and "\0" not in use.path]
        paths += [Path(start or "", name) for name in names if not is_from_home(name)]
        if len(paths) >= _RECENT_EDITS:
            break
    return [path for path in paths if path.is_absolute()]


def _project_holding(file: Path, start: Path | None, hermes_home: Path) -> Path | None:
    """None for a file outside any project, and for an agent's own notes and settings."""
    folder = Path(os.path.realpath(file.parent))
    root = git.find_root(folder)
    agent_homes = [agent.home.resolve() for agent in AGENTS.values()]
    if root and can_be_project(root, hermes_home) and root not in agent_homes:
        return root
    return project_root(start) if start and folder.is_relative_to(start.resolve()) else None


def _went_into(root: Path, steps: Sequence[Step]) -> bool:
    folders = {command.cwd for step in steps for command in step.commands} | {step.cwd for step in steps}
    paths = [Path(folder) for folder in folders if "\0" not in folder]
    return any(Path(os.path.realpath(path)).is_relative_to(root) for path in paths if path.is_absolute())
