import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Literal

import pytest

from hermes_common.base import records
from hermes_common.base.records import ShapeError, from_json, json_text, to_json


class Size(Enum):
    SMALL = "s"
    LARGE = "l"


@dataclass(frozen=True)
class Item:
    name: str
    price: float = 0.0


@dataclass(frozen=True)
class Order:
    number: int
    items: tuple[Item, ...] = ()
    size: Size = Size.SMALL
    state: Literal["open", "sent"] = "open"
    paid: bool = False
    gift: Item | None = None
    counts: Mapping[str, int] = field(default_factory=dict)
    extra: object = None


def test_a_nested_record_comes_back_from_json_text_as_it_was():
    order = Order(7, (Item("茶", 2.5), Item("jam")), Size.LARGE, "sent", True, Item("card"), {"a": 1}, [1])
    assert from_json(Order, json.loads(json.dumps(to_json(order)))) == order


def test_a_newer_or_older_writer_is_no_obstacle():
    assert from_json(Order, {"number": 1, "added_later": True}) == Order(1)


def test_numbers_as_json_and_sqlite_store_them():
    order = from_json(Order, {"number": 1, "paid": 1, "gift": {"name": "card", "price": 3}})
    assert order.paid is True
    assert isinstance(order.gift.price, float)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"number": "1"}, "number has the wrong type"),
        ({"number": True}, "number has the wrong type"),
        ({"number": None}, "number has the wrong type"),
        ({"paid": 2}, "paid has the wrong type"),
        ({"size": "m"}, "size has the wrong type"),
        ({"state": "lost"}, "state has the wrong type"),
        ({"items": "tea"}, "items has the wrong type"),
        ({"items": [{"name": 4}]}, "name has the wrong type"),
        ({"items": [{}]}, "items lacks name"),
        ({"gift": []}, "gift is not an object"),
        ({"counts": {"a": "many"}}, "counts has the wrong type"),
    ],
)
def test_a_value_that_does_not_fit_is_named(changes, message):
    with pytest.raises(ShapeError, match=message):
        from_json(Order, {"number": 1} | changes)


def test_the_whole_value_goes_by_the_name_given():
    with pytest.raises(ShapeError, match="the order lacks number"):
        from_json(Order, {}, "the order")


def test_json_text_takes_paths_and_records_and_cannot_steer_a_terminal():
    name = "茶\x9b\u202e"
    text = json_text({"path": Path("a"), "item": Item(name)})
    assert json.loads(text) == {"path": "a", "item": {"name": name, "price": 0.0}}
    assert "茶\\u009b\\u202e" in text


@pytest.mark.parametrize("value", [None, 4, [], {"a": "text"}, {"a": {"b": 4}}])
def test_digging_into_the_wrong_shape_finds_nothing(value):
    assert records.text_at(value, "a", "b") == ""
    assert records.list_at(value, "a", "b") == []
    assert records.object_at(value, "a", "b") == {}


def test_decoding_reads_only_strings_and_never_raises():
    assert records.decoded('{"a": 1}') == records.decoded({"a": 1}) == {"a": 1}
    assert records.decoded("{") is None
    assert records.decoded("[" * 200_000) is None
