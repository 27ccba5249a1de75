"""What was found to build a packet from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hermes_common.git import Repo

from ..evidence.record import Record


@dataclass(frozen=True)
class Findings:
    record: Record | None = None
    project: Path | None = None
    repo: Repo = field(default_factory=lambda: Repo(problem="no project"))
    documents: Mapping[str, Sequence[str]] = field(default_factory=dict)
