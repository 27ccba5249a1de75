"""What the model is told after a compaction."""

from .budget import fill
from .model import Brief, Packet
from .prompt_brief import BriefLists
from .prompt_record import RecordLists

MAX_REMINDER_CHARS = 2000


def reminder(packet: Packet) -> str:
    """Empty if there is nothing to restate."""
    said = BriefLists(packet, packet.brief or Brief())
    done = RecordLists(packet)
    failing = done.failing_checks()
    chosen = [said.rules(), said.boundaries(), failing, done.unverified_checks(), done.passed_checks()]
    opening = "[STILL IN FORCE] From earlier in this conversation. The user's new message comes first.\n"
    fill([failing, *chosen], MAX_REMINDER_CHARS - len(opening), growing=chosen)
    body = "".join(part.render() for part in chosen)
    return (opening + body).rstrip() if body else ""
