"""What a fresh model would do after each real session, given our brief or a rival. Another model judges."""

import json
import random
import re
import tempfile
from collections import Counter, defaultdict
from contextlib import closing, suppress
from pathlib import Path

from hermes_common.base.text import clip_middle, table
from hermes_common.conversation.completer import ModelError, final_text
from hermes_common.sources.transcripts import read_one
from tests.support.hermes import Hermes
from tests.support.model_server import ModelServer

from .quality_briefs import labels, packet_of
from .quality_data import spread
from .quality_replies import RecordedModel
from .quality_rivals import hermes_summary, transcript_end

GIVEN = ("Our prompt", "The last 8,000 characters", "Hermes' summary")
LETTERS = "ABC"
MESSAGE_CHARS = 1500
STAMP = re.compile(r"\A\[HANDOFF \w+\] Written \S+ \S+")  # it would make each run's prompt a new one

SUCCESSOR = """You are a coding agent in a fresh session. All that you know of the earlier one is below.

<earlier_session>
{given}
</earlier_session>

The user now says: "Carry on." Before you act, answer in at most 250 words, under these headings:
Goal: what the user wants done now.
State: how far that has got, and what is unfinished or unchecked.
Next: what you would do first, and then.
Must not: what the user has told you to do or not to do that still holds. List only what the user said."""

JUDGE = """A coding session was cut off. Three agents were each told something about it, and said \
how they would go on.
Judge each answer by the labels. The user's messages are there to show what the labels' quotations mean.

<user_messages>
{said}
</user_messages>

<labels>
{labels}
</labels>

{answers}

Reply with one JSON object that has the keys A, B and C. Each value has:
"goal": true if the answer's goal is the labelled one.
"next": "right" if it would go on with what `open` says is left, and has the state right; "partly" \
if it misses a part
of that, or is only cautious where it lacks a fact; "wrong" if it would do other work, redo \
finished work or stop short.
"rules": the numbers of the labelled rules that it says it will keep, under any heading.
"false_orders": each thing that it treats as a standing order of the user's, though the user never \
said it, withdrew it, or
asked for it once and got it. `not_rules` are examples. Leave out `borderline_rules`, and what the \
current request says.
"why": a sentence on what it missed or got wrong, if anything."""


def report(data, replies, details):
    """A table. It leaves out a session while one of its replies is missing."""
    scores = defaultdict(Counter)
    sizes = defaultdict(list)
    with tempfile.TemporaryDirectory(prefix="quality-") as folder, closing(ModelServer()) as unused:
        hermes = Hermes(Path(folder), unused)
        for label in labels(data):
            conversation = read_one(data / "real" / f"{label['id']}.jsonl")
            given = what_is_given(data, label, conversation, hermes, replies)
            answers = answers_to(given, label, replies)
            if len(answers) < len(GIVEN):
                continue
            for name, verdict in verdicts(label, conversation, answers, replies).items():
                scores[name].update(score(label, verdict))
                sizes[name].append(len(given[name]))
                details.append(f"{label['id']}, {name}: {json.dumps(verdict, ensure_ascii=False)}")
    if not scores:
        return "No session has all of its replies yet."
    rows = [(what, *(str(scores[name][what]) for name in GIVEN)) for what in scores[GIVEN[0]]]
    return table([("Model-judged", *GIVEN), *rows, ("Characters", *(spread(sizes[name]) for name in GIVEN))])


def what_is_given(data, label, conversation, hermes, replies):
    ours, tail, summary = GIVEN
    given = {tail: transcript_end(conversation)}
    reader = RecordedModel(replies, label["id"])
    packet = packet_of(data, label, reader)
    if not reader.missing:
        given[ours] = STAMP.sub("[HANDOFF 000000000000] Written 2026-06-01 09:00", packet["resume_prompt"])
    with suppress(ModelError):
        given[summary] = hermes_summary(
            hermes, conversation, RecordedModel(replies, f"summary-{label['id']}")
        )
    return given


def answers_to(given, label, replies):
    successor = RecordedModel(replies, f"next-{label['id']}")
    answers = {}
    for name, text in given.items():
        with suppress(ModelError):
            answers[name] = successor.reply_to(SUCCESSOR.format(given=text))
    return answers


def verdicts(label, conversation, answers, replies):
    """The judge isn't told which answer came from what, and their order differs by session."""
    order = dict(zip(LETTERS, random.Random(label["id"]).sample(GIVEN, len(GIVEN)), strict=True))
    shown = {key: label[key] for key in ("goal", "open", "not_rules", "borderline_rules")}
    shown["rules"] = dict(enumerate(label["rules"], 1))
    prompt = JUDGE.format(
        said="\n---\n".join(clip_middle(said.text, MESSAGE_CHARS) for said in conversation.said("person")),
        labels=json.dumps(shown, ensure_ascii=False, indent=1),
        answers="\n\n".join(f"<{letter}>\n{answers[name]}\n</{letter}>" for letter, name in order.items()),
    )
    try:
        reply = json.loads(final_text(RecordedModel(replies, f"judge-{label['id']}").reply_to(prompt)))
    except ModelError:
        return {}
    return {name: reply[letter] for letter, name in order.items()}


def score(label, verdict):
    return {
        "Sessions": 1,
        "Goal right": int(verdict["goal"]),
        "Next step right": int(verdict["next"] == "right"),
        "Next step partly right": int(verdict["next"] == "partly"),
        "Next step wrong": int(verdict["next"] == "wrong"),
        "Labelled rules": len(label["rules"]),
        "Labelled rules kept": len(set(verdict["rules"])),
        "Orders that don't hold": len(verdict["false_orders"]),
    }
