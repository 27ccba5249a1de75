"""What was found to build a packet from."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from hermes_common.git import Repo

from ..evidence.record import Record


class Findings(NamedTuple):
    record: Record | None = None
    project: Path | None = None
    repo: Repo = Repo(problem="no project")
    documents: Mapping[str, Sequence[str]] = MappingProxyType({})
