"""Where each live conversation stands in its schedule of looks."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

from hermes_common.base.store import Store

from ..titles.look_schedule import LookSchedule


@dataclass(frozen=True, kw_only=True)
class _ScheduleRow(LookSchedule):
    session_id: str


def advance(store: Store, session_id: str, step: Callable[[LookSchedule], LookSchedule]) -> LookSchedule:
    with store.write():
        found = store.select(LookSchedule, "progress", where="session_id = ?", values=[session_id])
        schedule = step(found[0] if found else LookSchedule())
        store.insert("progress", _ScheduleRow(**asdict(schedule), session_id=session_id), replace=True)
    return schedule
