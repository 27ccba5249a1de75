"""Sharing a fixed number of characters among sections."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from hermes_common.text import clip_middle

_SHORTEST_CUT = 150


@dataclass
class Section:
    heading: str
    items: Sequence[str]  # in reading order
    share: int  # the characters that it gets before any section gets more
    ranking: Sequence[int] = ()  # the items' positions, most important first; by default the latest first
    longest: int = 400  # of one item
    whole: bool = False  # an item is kept entire or not at all
    taken: dict[int, str] = field(default_factory=dict)

    @property
    def left_out(self) -> int:
        return len(self.items) - len(self.taken)

    @property
    def shortened(self) -> int:
        return sum(line != _bullet(self.items[i]) for i, line in self.taken.items())

    def render(self) -> str:
        lines = "".join(self.taken[i] for i in sorted(self.taken))
        return f"\n# {self.heading}\n{lines}" if lines else ""

    def grow(self, room: int) -> int:
        """Take or lengthen items within `room` more characters, and return how many were used."""
        before = len(self.render())
        room -= 0 if self.taken else len(self.heading) + 4
        for i in self.ranking or reversed(range(len(self.items))):
            had = len(self.taken.get(i, ""))
            line = _bullet(clip_middle(self.items[i], self.longest))
            if len(line) - had > room and not self.whole and room + had >= _SHORTEST_CUT:
                line = clip_middle(line[:-1], room + had - 1) + "\n"
            if 0 < len(line) - had <= room:
                self.taken[i] = line
                room -= len(line) - had
        return len(self.render()) - before


def fill(sections: Sequence[Section], room: int) -> None:
    """Each in turn takes its share; then each in turn takes what is left."""
    for section in sections:
        room -= section.grow(min(section.share, room))
    for section in sections:
        room -= section.grow(room)


def _bullet(text: str) -> str:
    """Further lines are indented, so that nothing in them can pass for one of our headings."""
    return "- " + text.replace("\n", "\n  ") + "\n"
