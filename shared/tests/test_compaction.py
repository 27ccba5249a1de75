"""What Hermes 0.19, 0.20 and 0.22 store when they compact, undo and retry."""

import json
from itertools import count

import pytest

from hermes_common.hermes.turns import may_be_compacted
from hermes_common.sources.hermes.history import History
from tests.support.history import StateDb, agent, flat, shell, user

OPENING = "[CONTEXT COMPACTION — REFERENCE ONLY] Earlier turns:"
END = "\n\n--- END OF CONTEXT SUMMARY — respond to the message below ---"
SUMMARY = f"{OPENING}\n## Historical Task Snapshot\nThey talked.{END}"
ROLLING = f"{OPENING}\n\n## Historical Task Snapshot\n## Goal\nThey talked.{END}"
DUTCH = "Always answer in Dutch"


class Chat:
    """One session, stored in one of three ways: copies get a new time, keep theirs, or share a uid."""

    def __init__(self, home, copies):
        self.db = StateDb(home, newer=True)
        self.db.add_uid_columns()
        self.db.add("s", at=1000)
        self.copies = copies
        self.live = []
        self._ids = count(1)
        self._clock = count(1000)

    def say(self, *requests):
        for request in requests:
            for row in flat([user(request), shell("ls"), agent("Done.")]):
                self._store(row | {"timestamp": next(self._clock)})

    def compress(self, head=1, tail=4, merged=False):
        kept = self.live[-tail:]
        if merged:
            kept[0] = kept[0] | {"content": f"{SUMMARY}\n\n{kept[0]['content']}"}
        self.rewrite([*self.live[:head], *([] if merged else [user(SUMMARY)]), *kept], carried=kept)

    def micro_compact(self):
        """The requests before the last two are joined, and one summary stands for their answers."""
        older, kept = self.live[:-8], self.live[-8:]
        first, *others = [row for row in older if row["role"] == "user"]
        joined = first | {"content": "\n\n".join(row["content"] for row in (first, *others))}
        if self.copies == "uid":
            absorbed = json.loads(first.get("absorbed_message_uids", "[]"))
            joined["absorbed_message_uids"] = json.dumps(absorbed + [row["message_uid"] for row in others])
        self.rewrite([joined, agent(ROLLING), *kept], carried=kept)

    def rewrite(self, rows, carried):
        self.db.sql("UPDATE messages SET active = 0, compacted = 1 WHERE active")
        if self.copies == "uid":
            for row in carried:
                self.db.sql("UPDATE messages SET compacted = 0 WHERE id = ?", row["id"])
        self.live = []
        now = next(self._clock)
        for place, row in enumerate(rows):
            stamp = {"timestamp": now + place * 1e-6}
            self._store(row | stamp if self.copies == "restamped" else stamp | row)

    def undo(self, statement="UPDATE messages SET active = 0"):
        request = [row for row in self.live if row["role"] == "user"][-1]
        self.db.sql(f"{statement} WHERE active AND id >= ?", request["id"])
        del self.live[self.live.index(request) :]

    def read(self):
        with History(self.db.path, 1) as history:
            return history.conversation(history.session("s"))

    def words(self):
        return [message.text for message in self.read().said("person")]

    def mark(self):
        with History(self.db.path, 1) as history:
            return history.compaction_mark(history.session("s"))

    def _store(self, row):
        row = row | {"id": next(self._ids)}
        if self.copies == "uid":
            row.setdefault("message_uid", f"uid-{row['id']}")
        self.db.append("s", row)
        self.live.append(row)


@pytest.fixture(params=["restamped", "dated", "uid"])
def chat(request, home):
    return Chat(home, request.param)


@pytest.mark.parametrize("merged", [False, True])
def test_h25_undo_after_compress_takes_the_turn_away(chat, merged):
    chat.say("One", "Two", "Three", DUTCH)
    chat.compress(tail=8, merged=merged)
    assert chat.words() == ["One", "Two", "Three", DUTCH]
    chat.undo()
    chat.say("Four")
    conversation = chat.read()
    assert chat.words() == ["One", "Two", "Three", "Four"]
    assert (len(conversation.said("answer")), len(conversation.steps), conversation.compactions) == (4, 4, 1)


def test_an_undone_turn_stays_away_after_the_next_compaction(chat):
    chat.say("One", "Two", "Three", DUTCH)
    chat.compress(tail=8)
    chat.undo()
    chat.say("Four")
    chat.compress(tail=8)
    assert chat.words() == ["One", "Two", "Three", "Four"]
    assert chat.read().compactions == 2


def test_undo_takes_the_summarised_part_of_its_turn_too(chat):
    chat.say("One", DUTCH)
    chat.rewrite([agent(SUMMARY), chat.live[-4], chat.live[-1]], carried=[chat.live[-1]])
    chat.undo()
    assert chat.words() == ["One"] and len(chat.read().steps) == 1


def test_the_gateways_retry_after_compress_leaves_one_turn(chat):
    chat.say("One", "Two", "Three")
    chat.compress(tail=8)
    chat.undo("DELETE FROM messages")
    chat.say("Three")
    assert chat.words() == ["One", "Two", "Three"] and len(chat.read().steps) == 3


def test_the_same_words_said_again_are_no_copy(chat):
    chat.say("One", "Go on", "Go on")
    chat.compress()
    chat.say("Go on", "Go on")
    chat.undo()
    assert chat.words() == ["One", "Go on", "Go on", "Go on"]


@pytest.mark.parametrize("copies", ["dated", "uid"])
def test_r3_micro_compact_is_no_compaction_and_doubles_nothing(home, copies):
    chat = Chat(home, copies)
    requests = [f"Request {number}" for number in range(12)]
    chat.say(*requests[:2])
    for request in requests[2:]:
        chat.say(request)
        chat.micro_compact()
    conversation = chat.read()
    assert chat.words() == requests
    assert (len(conversation.said("answer")), len(conversation.steps)) == (12, 12)
    assert (conversation.compactions, chat.mark()) == (0, "")
    assert not may_be_compacted(chat.live)


def test_micro_compact_keeps_the_mark_of_the_last_compaction(chat):
    chat.say("One", "Two", "Three")
    chat.compress()
    mark = chat.mark()
    for request in ("Four", "Five"):
        chat.say(request)
        chat.rewrite([*chat.live[:3], agent(ROLLING), *chat.live[-4:]], carried=chat.live[-4:])
    assert chat.mark() == mark != ""
    assert chat.read().compactions == 1 and may_be_compacted(chat.live)
    assert chat.words() == ["One", "Two", "Three", "Four", "Five"]


def test_copies_from_before_an_upgrade_have_uids_of_their_own(home):
    chat = Chat(home, "restamped")
    chat.say("One", "Two", DUTCH)
    chat.compress()
    chat.db.sql("UPDATE messages SET message_uid = 'filled-' || id")
    chat.live = [row | {"message_uid": f"filled-{row['id']}"} for row in chat.live]
    chat.copies = "uid"
    chat.compress(head=0)
    assert chat.words() == ["One", "Two", DUTCH]
    chat.undo()
    assert chat.words() == ["One", "Two"]


def test_a_restamped_call_is_no_step_of_the_turn_that_copied_it(home):
    chat = Chat(home, "restamped")
    chat.say("One", "Two", "Three")
    began = chat.live[-4]["timestamp"]
    chat.micro_compact()
    with History(chat.db.path, 1) as history:
        assert len(history.steps(history.session("s"), since=began)) == 1
