"""Seeded awkward texts crash nothing. `tests/benchmarks/slow_texts.py` times many more, and longer."""

import json
import random
from contextlib import suppress

import pytest

from hermes_common.base.errors import UserError
from hermes_common.sources.transcripts import read_transcript
from tests.support.agent_logs import Claude, Codex, Pi
from tests.support.awkward_texts import PIECES, awkward_units, repeated, rows_with
from tests.support.history import agent, chat, flat, user
from tests.support.plugins import CONTINUATION, SCRIBE

ROUNDS = 150
ODD_VALUES = (None, 0, -1.5, True, "", "x", [], [None], {}, {"type": None})


@pytest.mark.parametrize("seed", range(3))
def test_any_text_in_any_place_gives_a_packet_within_its_limit_and_a_title(terminal, db, seed):
    texts = [repeated(unit, 2000) for unit in awkward_units(seed, 3)]
    texts.append("".join(random.Random(seed).choices(PIECES, k=400)))
    db.add("s", [list(rows_with(text).values()) for text in texts])
    assert terminal.run(CONTINUATION, "create", "--no-model", "--session", "s").code == 0
    prompt = terminal.run(CONTINUATION, "resume").out
    assert "prices.py" in prompt
    assert len(prompt.strip()) <= 8000
    assert terminal.run(SCRIBE, "retitle", "s", "--no-model").code == 0
    assert db.title("s")


def test_a_title_is_made_from_the_ends_of_a_huge_message(terminal, db):
    db.add("s", user("Sourdough starter smells sour. " + "." * 1_000_000), agent("Feed it."), chat("Thanks"))
    terminal.run(SCRIBE, "retitle", "s", "--no-model")
    assert "Sourdough" in db.title("s")


def _claude(project):
    log = Claude(project)
    return [log.user("Fix it"), log.tool("Bash", {"command": "pytest"}, "ok"), log.agent("Done")]


def _codex(project):
    log = Codex(project)
    return [log.opening, log.message("user", "Fix it"), log.tool("exec_command", {"cmd": "pytest"}, "ok")]


def _pi(project):
    log = Pi(project)
    return [log.opening, log.message("user", "Fix it"), log.tool("bash", {"command": "pytest"}, "ok")]


def _damaged(value, rng):
    if rng.random() < 0.04:
        return rng.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {key: _damaged(item, rng) for key, item in value.items()}
    if isinstance(value, list):
        return [_damaged(item, rng) for item in value]
    return value


@pytest.mark.parametrize("log_of", [_claude, _codex, _pi])
def test_a_log_with_odd_values_is_read_or_refused_with_a_reason(project, log_of):
    rng = random.Random(7)
    path = project / "log.jsonl"
    read = 0
    for _ in range(ROUNDS):
        lines = [json.dumps(_damaged(record, rng)) for record in flat(log_of(project))]
        path.write_text("\n".join(lines), encoding="utf-8")
        with suppress(UserError):
            read += any(found.said("person") for found in read_transcript(path))
    assert read > ROUNDS / 2
