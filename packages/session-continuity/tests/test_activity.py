from session_continuity.commands import PLUGIN
from tests.support.history import chat


def test_history_draws_days_and_streaks_and_is_no_activity(ctx, clock, terminal):
    for day in (20, 21, 22):
        ctx.db.add(f"before{day}", chat("From before the install"), at=clock.set(f"2026-02-{day} 12:00"))
    for day in (1, 2):
        clock.set(f"2026-03-0{day} 09:00")
        ctx.turn("s", "Work", lambda: clock.advance(minutes=75))
    clock.set("2026-03-03 08:00")
    page = terminal.run(PLUGIN, "history", "--days", 2).out
    assert "Mon 03-02 .........#+............. 1 h\nTue 03-03 ........................\n" in page
    assert "Current streak: 2 days. Longest: 3 days." in page
    assert "Last note   [SESSION CONTINUITY: FRESH]" in terminal.run(PLUGIN).out
    assert terminal.json(PLUGIN, "--check")["is_fresh"]
    assert "from 1 to 366" in terminal.error(PLUGIN, "history", "--days", 0)
