"""`review`."""

import time
from collections.abc import Mapping
from typing import Any

from hermes_common.caller import Caller
from hermes_common.commands.table import Call, Result
from hermes_common.text import table

from ..messages import line
from ..packet.index import Index
from ..settings import Settings
from ..watch import log
from ..watch.figures import ENOUGH, figures, read_entries
from .gather import language_of

_BAR = 12  # narrow enough for a phone


def review(call: Call[Settings]) -> Result:
    entries, damaged = read_entries(log.lines(call.profile.home))
    entries = [entry for entry in entries if entry.at >= time.time() - call.args.days * 86400]
    handoffs = [
        (p.created_at, log.session_tag(p.session_id)) for p in Index(call.profile.store).visible(Caller())
    ]
    data = {"success": True, "days": call.args.days, "damaged_lines": damaged}
    data |= figures(entries, handoffs, call.profile.settings.auto_watch)
    return Result(data, _page(data, language_of(call)))


def _page(data: Mapping[str, Any], language: str) -> str:
    def say(name: str, /, **values: object) -> str:
        return line(f"review.{name}", **values).text(language)

    skipped = [say("damaged", count=data["damaged_lines"])] * bool(data["damaged_lines"])
    if not (total := data["entries"]):
        return " ".join([say("empty", days=data["days"]), *skipped])
    cooling = round(data["cooldown_share"] * total)
    averages = {say(name): value for name, value in data["averages"].items()}
    parts = [
        " ".join([say("title", count=total, days=data["days"]), *skipped]),
        say("levels") + _bars(data["levels"], total),
        say("triggers") + _bars(data["triggers"], total),
        say("cooldown", percent=round(100 * data["cooldown_share"])) + _bars({say("held"): cooling}, total),
        say("averages") + _bars(averages, max(*averages.values(), _BAR)),
    ]
    if data["notices"]:
        percent = round(100 * data["false_alarm_share"])
        parts.append(
            say("followed", followed=data["followed_by_handoff"], notices=data["notices"], percent=percent)
        )
    for found in data["thresholds"]:
        advice = say("raise", **found) if found["suggested"] else say("keep")
        parts.append("{key}: current={current}, p50={p50}, p70={p70}, p90={p90}\n".format_map(found) + advice)
    if not data["thresholds"]:
        parts.append(say("too_few", count=data["watch_entries"], needed=ENOUGH))
    return "\n\n".join(parts)


def _bars(values: Mapping[str, float], full: float) -> str:
    rows = [(name, "#" * round(_BAR * value / (full or 1)), f"{value:g}") for name, value in values.items()]
    return "\n  " + table(rows).replace("\n", "\n  ")
