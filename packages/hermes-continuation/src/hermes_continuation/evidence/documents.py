"""Task state from a project's own Markdown, by the headings that 0.3 read."""

import re
from collections.abc import Iterator
from pathlib import Path

from hermes_common.patterns import lazy
from hermes_common.redact import scrub
from hermes_common.text import clip

_MOST_FILES = 12
_MOST_CHARS = 64_000
_MOST_ITEMS = 5
_ITEM_CHARS = 240

# Field: the headings that count in any file, and those that count only in PROGRESS.md.
_HEADINGS = {
    "completed_work": (("completed work",), ("completed", "done")),
    "in_progress": (("in progress", "active task"), ("active work", "current goal")),
    "known_blockers": (("known blockers", "blockers"), ("blocked", "known issues", "known issues risks")),
    "do_not_touch": (("do not touch",), ("do not modify", "boundaries", "safety boundaries", "out of scope")),
    "next_recommended_task": (
        ("next recommended task", "recommended next task"),
        ("next", "next step", "remaining work"),
    ),
}
_GENERATED = lazy(
    r"(?:^|/)(?:\.git|\.hermes|graphify-out|_knowledge_base|\.pytest_cache|__pycache__|[^/]*\.egg-info)(?:/|$)"
)


def is_generated(path: str) -> bool:
    return _GENERATED.search(path) is not None


def read_task_state(project: Path) -> dict[str, list[str]]:
    found: dict[str, dict[str, str]] = {}
    paths = [project / "PROGRESS.md", project / "README.md", *sorted((project / "docs").glob("*.md"))]
    for path in [p for p in paths if p.is_file() and p.resolve().is_relative_to(project.resolve())][
        :_MOST_FILES
    ]:
        with path.open(encoding="utf-8-sig", errors="replace") as stream:
            for field, item in bullets(stream.read(_MOST_CHARS), is_progress=path.name == "PROGRESS.md"):
                found.setdefault(field, {}).setdefault(item.casefold(), item)
    return {
        field: [clip(scrub(item), _ITEM_CHARS) for item in list(items.values())[:_MOST_ITEMS]]
        for field, items in found.items()
    }


def bullets(text: str, *, is_progress: bool) -> Iterator[tuple[str, str]]:
    field, fence = "", ""
    for line in map(str.strip, text.split("\n")):
        if fence or line.startswith(("```", "~~~")):
            fence = line[:3] if not fence else "" if line.startswith(fence) else fence
        elif re.match(r"#{1,6}\s", line):
            title = " ".join(re.findall(r"[^\W\d_]+", line.casefold()))
            known = ((name, anywhere + here * is_progress) for name, (anywhere, here) in _HEADINGS.items())
            field = next((name for name, titles in known if title in titles), "")
        elif field and (bullet := re.match(r"(?:[-*+•]|\d+[.)])\s+(?:\[[ xX]\]\s*)?(\S.*)", line)):
            yield field, bullet[1]
