"""`--since` and `--project`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from hermes_common.commands.command import Invocation
from hermes_common.commands.options import option

from ..settings import Settings

if TYPE_CHECKING:
    from ..api.filters import Filter


@dataclass(frozen=True, kw_only=True)
class FilterOptions:
    since: str = option("", "Only sessions active since: 7d, yesterday, monday or a date.", value="WHEN")
    project: str = option("", "Only sessions in this folder, or the project of this name.", value="PROJECT")

    @property
    def is_filtered(self) -> bool:
        return bool(self.since or self.project)


def filter_of(call: Invocation[Settings], options: FilterOptions) -> "Filter":
    from ..api.filters import Filter

    return Filter(since=options.since, project=options.project, cwd=call.place.cwd)
