"""The packet's dataclasses, its published schema, and what may be stored."""

import json
from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from types import NoneType, UnionType
from typing import Literal, get_args, get_origin, get_type_hints

import pytest

from hermes_continuation.commands import PLUGIN
from hermes_continuation.packet.json_form import packet_from_json, packet_to_json
from hermes_continuation.packet.model import Packet
from tests.support.history import agent, edit, shell, todos, user

SCHEMA = json.loads((PLUGIN.info.folder / "packet" / "packet.schema.json").read_bytes())
JSON_TYPES = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    NoneType: "null",
    tuple: "array",
    Mapping: "object",
}


def flattened(schema):
    """With its references and combinations worked out, and `type` as a set."""
    if "$ref" in schema:
        return flattened(SCHEMA["$defs"][schema["$ref"].rpartition("/")[2]])
    if parts := [flattened(part) for part in schema.get("allOf", schema.get("anyOf", []))]:
        return {
            "type": {name for part in parts for name in part["type"]},
            "properties": {key: inner for part in parts for key, inner in part.get("properties", {}).items()},
            "required": [key for part in parts for key in part.get("required", [])],
        }
    if "type" not in schema:
        return schema | {
            "type": {JSON_TYPES[type(value)] for value in schema.get("enum", [schema.get("const")])}
        }
    return schema | {"type": {schema["type"]} if isinstance(schema["type"], str) else set(schema["type"])}


def assert_agree(kind, schema, where, required=True):
    schema = flattened(schema)
    types = set()
    if get_origin(kind) is Literal:
        assert set(get_args(kind)) == set(schema["enum"]), where
        return
    if isinstance(kind, UnionType):
        kind = get_args(kind)[0]
        if required or "null" in schema["type"]:  # otherwise None stands for a missing key
            types.add("null")
    types.add("object" if is_dataclass(kind) else JSON_TYPES[get_origin(kind) or kind])
    assert types == schema["type"], where
    if get_origin(kind) is tuple:
        assert_agree(get_args(kind)[0], schema["items"], where)
    elif get_origin(kind) is Mapping:
        assert_agree(get_args(kind)[1], schema["additionalProperties"], where)
    elif is_dataclass(kind):
        assert_fields_agree(kind, schema, where)


def assert_fields_agree(record, schema, where):
    hints = get_type_hints(record)
    properties = schema.get("properties") or dict.fromkeys(hints, schema["additionalProperties"])
    assert set(hints) == set(properties), where
    for field in fields(record):
        required = field.name in schema.get("required", [])
        has_default = field.default is not MISSING or field.default_factory is not MISSING
        assert required or has_default, f"{where}.{field.name}"
        assert_agree(hints[field.name], properties[field.name], f"{where}.{field.name}", required)


def test_the_schema_and_the_dataclasses_have_the_same_keys_and_types():
    assert_agree(Packet, SCHEMA, "packet")


@pytest.fixture
def stored(packet_of):
    return packet_of(
        user("Fix the importer. Never touch prod."),
        edit("a.py"),
        shell("git commit -m x", "[main 1a2b3c4] x"),
        todos(pending=["Add logs"]),
        agent("Tests pass. Polling was rejected because of rate limits."),
    )


def test_reading_a_packet_loses_nothing(stored):
    assert packet_to_json(packet_from_json(stored).packet) == stored


def test_a_packet_with_no_session_has_no_conversation_keys(create):
    optional = set(create("--goal", "Ship it")) - set(SCHEMA["required"])
    assert optional == {"packet_id", "summary", "session", "rules", "brief", "fingerprints"}


@pytest.mark.parametrize(
    "change",
    [
        {"schema_version": 2},
        {"from_a_later_version": [1]},
        {"summary": None, "session": None, "consulted": None},
        {"safety": {"redaction_count": "0", "blocked": "no", "blocked_reason": ""}},
        {"user_words": "lost", "fingerprints": []},
        {"open_turn": 3, "changed_since_commit": 3},
    ],
    ids=str,
)
def test_show_takes_loose_values_and_prints_them_as_stored(terminal, project, stored, change):
    (project / "odd.json").write_text(json.dumps(stored | change))
    assert terminal.json(PLUGIN, "show", "odd.json") == stored | change
    assert "## Current Goal\n\nFix the importer." in terminal.run(PLUGIN, "show", "odd.json").out


@pytest.mark.parametrize("change", [{"rules": [1]}, {"actions": [{"kind": "commit"}]}, {"todos": 3}], ids=str)
def test_a_damaged_section_stops_show_but_not_resume(terminal, project, stored, change):
    (project / "odd.json").write_text(json.dumps(stored | change))
    assert "has a damaged section" in terminal.error(PLUGIN, "show", "odd.json")
    assert terminal.run(PLUGIN, "resume", "odd.json").out == stored["resume_prompt"]
