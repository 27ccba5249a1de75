"""How well the notices have done."""

import time
from dataclasses import dataclass

from hermes_common.conversation.caller import Caller
from hermes_common.profile.profile import Profile

from ..advice.figures import Figures, HandoffMade, sum_up
from ..settings import Settings
from ..storage.packet_index import PacketIndex
from ..storage.watch_log import read_log, session_tag

_DAY = 86400


@dataclass(frozen=True)
class LogReview:
    days: int
    damaged_lines: int
    figures: Figures


def review_log(profile: Profile[Settings], days: int) -> LogReview:
    log = read_log(profile.home)
    since = time.time() - days * _DAY
    entries = [entry for entry in log.entries if entry.at >= since]
    packets = PacketIndex(profile.store).visible(Caller())
    handoffs = [HandoffMade(row.created_at, session_tag(row.session_id)) for row in packets]
    return LogReview(days, log.damaged_lines, sum_up(entries, handoffs, profile.settings.auto_watch))
