"""Telling which rows are copies.

A compaction archives the live rows, and then stores the first few and the last few again, on
either side of a summary. `micro_compact` stores nearly all of them again, after most turns. From
0.22 a copy shares its original's `message_uid`. An older one shares only its content, and either
keeps its time or is stamped with that of the write. Upgrading gives it a uid of its own.
"""

from collections.abc import Sequence

from ..calls import Row

LONGEST_HEAD = 20
_LONGEST_TAIL = 1000
_KEY_CHARS = 500
_ONE_WRITE = 0.001  # seconds; a write stamps its rows a microsecond apart
_NEARBY = 4  # rows

Key = tuple[str, ...]


def key_of(row: Row) -> Key:
    """What stays the same in a copy, which may be shortened or have the next message joined on."""
    if row.result:
        return ("tool", row.result.call_id)
    if row.calls:
        return tuple(f"{call.id} {call.name}" for call in row.calls)
    first_paragraph = row.message.text[:_KEY_CHARS].partition("\n\n")[0]
    return (row.message.kind, first_paragraph)


def in_one_write(moment: float, other: float) -> bool:
    return bool(moment) and abs(moment - other) < _ONE_WRITE


def copied_runs(rows: Sequence[Row]) -> list[range]:
    """The places of the rows that were stored again, with the summaries among them."""
    finder = _Finder(rows)
    runs: list[range] = []
    live: list[Key] = []
    place = 0
    while place < len(rows):
        after_copy = bool(runs) and runs[-1].stop == place
        run = finder.run_at(place, live, after_copy=after_copy)
        if run:
            runs.append(run)
            head = place - run.start
            undone = sum(rows[copy].undone for copy in range(place, run.stop) if not finder.is_summary(copy))
            del live[max(len(live) - head - undone, 0) :]
            place = run.stop
        else:
            if not rows[place].undone:
                live.append(finder.keys[place])
            place += 1
    return runs


class _Finder:
    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows
        self.keys = [key_of(row) for row in rows]
        self._same_key: set[int] = set()
        self._same_time: set[int] = set()  # as an archived row with that key
        self._same_uid: set[int] = set()
        keys: set[Key] = set()
        archived: set[tuple[Key, float]] = set()
        uids: set[str] = set()
        for place, row in enumerate(rows):
            if self.is_summary(place):
                continue
            key = self.keys[place]
            if key in keys:
                self._same_key.add(place)
            if (key, row.message.at) in archived:
                self._same_time.add(place)
            if not uids.isdisjoint(row.identities):
                self._same_uid.add(place)
            keys.add(key)
            uids.update(row.identities)
            if row.archived and row.message.at:
                archived.add((key, row.message.at))

    def is_summary(self, place: int) -> bool:
        return self._rows[place].message.kind == "summary"

    def run_at(self, place: int, live: list[Key], *, after_copy: bool) -> range:
        """Empty for a new row. A summary's run also reaches back over its head, at the end of `live`."""
        if place in self._same_uid or (self.is_summary(place) and place + 1 in self._same_uid):
            return range(place, place + 1)
        if self.is_summary(place):
            head = 0 if after_copy else self._head(place, live)
            earlier = live[max(len(live) - _LONGEST_TAIL, 0) : len(live) - head]
            return range(place - head, self._tail_end(place, earlier))
        end = place
        if place in self._same_time:
            while end < len(self._rows) and self._is_dated_as_copy(end, written_at=0):
                end += 1
        return range(place, end)

    def _head(self, summary: int, live: list[Key]) -> int:
        moment = self._rows[summary].message.at
        size = 0
        for place in range(summary - 1, summary - 1 - min(LONGEST_HEAD, len(live)), -1):
            if place not in self._same_key or not in_one_write(moment, self._rows[place].message.at):
                break
            size += 1
        return size or _repeated_opening(live)

    def _tail_end(self, summary: int, earlier: list[Key]) -> int:
        """The times decide where they can, since a person may well repeat the last few messages."""
        start = summary + 1
        written_at = self._rows[summary].message.at
        dated = start
        while dated < len(self._rows) and (
            self._rows[dated].rolling or self._is_dated_as_copy(dated, written_at)
        ):
            dated += 1
        aligned = start + _overlap(earlier, self.keys[start : start + _LONGEST_TAIL])
        if aligned == start or any(map(self.is_summary, range(start, dated))):
            return dated
        if start < dated < aligned and self._rows[dated].message.kind == "person":
            return dated
        return aligned

    def _is_dated_as_copy(self, place: int, written_at: float) -> bool:
        if place in self._same_time:
            return True
        if place not in self._same_key:
            return False
        moment = self._rows[place].message.at
        nearby = self._rows[max(place - _NEARBY, 0) : place + _NEARBY + 1]
        restamped = any(row.message.at != moment and in_one_write(moment, row.message.at) for row in nearby)
        return restamped or not moment or in_one_write(moment, written_at)


def _repeated_opening(live: list[Key]) -> int:
    """The most rows that both begin and end `live`."""
    sizes = range(min(LONGEST_HEAD, len(live) // 2), 0, -1)
    return next((size for size in sizes if live[:size] == live[-size:]), 0)


def _overlap(earlier: list[Key], following: list[Key]) -> int:
    """The most rows that both end `earlier` and begin `following`."""
    for size in range(min(len(earlier), len(following)), 0, -1):
        if earlier[-size] == following[0] and earlier[-size:] == following[:size]:
            return size
    return 0
