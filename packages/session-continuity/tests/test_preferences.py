import pytest

from session_continuity.commands import PLUGIN
from tests.support.terminal import configure

CHAT = {"platform": "telegram", "sender": "1"}


@pytest.mark.parametrize(
    ("typed", "zone"),
    [
        ("europe/LISBON", "Europe/Lisbon"),
        ("new york", "America/New_York"),
        ("São Paulo", "America/Sao_Paulo"),
        ("utc", "UTC"),
        ("UTC-0", "UTC"),
    ],
)
def test_a_zone_is_set_shown_and_cleared(ctx, terminal, typed, zone):
    assert zone in ctx.slash(f"timezone {typed}")
    terminal.run(PLUGIN, "reset")
    assert terminal.json(PLUGIN, "timezone")["timezone"] == zone
    assert terminal.json(PLUGIN, "timezone", "clear")["timezone"] is None


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("Europe/Lisboa", "The nearest: Europe/Lisbon"),
        ("tokio", "The nearest: Asia/Tokyo"),
        ("Lisbn", "The nearest: Europe/Lisbon."),
        ("India", "such as Europe/Lisbon"),
        ("PST", "such as Europe/Lisbon"),
        ("EST", "no summer time. Give a region and a city, such as America/New_York"),
        ("UTC+5:30", "whole hours"),
        ("UTC+15", "from UTC-12 to UTC+14"),
        ("Ciudad de México", "English or IANA name"),
        ("台北", "English or IANA name"),
        ("../../etc/passwd", "No time zone"),
    ],
)
def test_an_unknown_name_changes_nothing(clock, terminal, typed, hint):
    terminal.run(PLUGIN, "timezone", "Tokyo")
    assert hint in terminal.error(PLUGIN, "timezone", typed)
    assert terminal.json(PLUGIN, "timezone")["timezone"] == "Asia/Tokyo"


@pytest.mark.parametrize(
    ("typed", "offset"),
    [("UTC-6", "UTC-06:00"), ("gmt +3", "UTC+03:00"), ("UTC\u221206:00", "UTC-06:00"), ("+14", "UTC+14:00")],
)
def test_an_offset_has_the_sign_that_people_mean(ctx, typed, offset):
    reply = ctx.slash(f"timezone {typed}", sender="1")
    assert f"Your time zone is `{offset}`" in reply and "daylight saving" in reply
    assert offset in ctx.turn("s", "Start", **CHAT)


def test_a_city_in_two_zones_is_asked_about(clock, terminal, monkeypatch):
    monkeypatch.setattr("zoneinfo.available_timezones", lambda: {"Asia/Istanbul", "Europe/Istanbul"})
    assert "Choose one: Asia/Istanbul, Europe/Istanbul" in terminal.error(PLUGIN, "timezone", "istanbul")


def test_a_zone_is_one_persons_and_holds_everywhere(ctx, clock):
    ctx.slash("timezone Tokyo", sender="1")
    clock.set("2026-03-02 14:55")
    assert "23:55 UTC+09:00" in ctx.turn("s", "Start", **CHAT)
    assert "14:55 UTC+00:00" in ctx.turn("theirs", "Start", platform="telegram", sender="2")
    clock.advance(minutes=10)
    assert "The date has changed" in ctx.turn("s", "More", **CHAT)
    assert "2026-03-03 00:05" in ctx.slash("check", sender="1")
    assert "Tue 03-03 -....." in ctx.slash("history --days 1", sender="1")


def test_a_stray_word_after_off_changes_nothing_and_gets_no_advice_on_quotes(ctx):
    error = ctx.slash("off please", sender="1")
    assert "unrecognized arguments: please. See" in error
    assert "FRESH" in ctx.turn("s", "Start", **CHAT)


def test_a_chats_switch_wins_over_the_profiles(ctx, clock, terminal):
    assert "this chat: off" in ctx.slash("off", sender="1")
    assert ctx.turn("s", "Start", **CHAT) == ""
    assert "FRESH" in ctx.turn("theirs", "Start", platform="telegram", sender="2")
    terminal.run(PLUGIN, "off")
    ctx.slash("on", sender="1")
    clock.advance(hours=5)
    assert "5 h earlier" in ctx.turn("s", "Back", **CHAT)
    assert ctx.turn("theirs", "Back", platform="telegram", sender="2") == ""
    assert ctx.turn("local", "Start") == ctx.turn("job", "Report", platform="cron") == ""
    assert "off, until" in ctx.slash("status")


def test_the_two_switches(ctx, clock, terminal):
    configure({"session_continuity": {"inject_into_prompt": False}})
    assert ctx.turn("s", "Start") == "" and terminal.json(PLUGIN, "--check")["is_continuous"]
    configure({"session_continuity": {"auto_record_on_message": False}})
    clock.advance(hours=5)
    ctx.turn("s", "Back")
    assert terminal.json(PLUGIN, "--check")["is_broken"]
