from playwright.sync_api import expect

from session_continuity.commands import PLUGIN
from tests.support.context import Context
from tests.support.sample_activity import add_weeks
from tests.support.tabs import MARKUP


def test_with_no_history_it_says_what_will_appear(tabs):
    content = tabs.open("activity")
    expect(content).to_contain_text("No activity in the last 14 days.")
    expect(content).to_contain_text("No note yet.")
    expect(content).to_contain_text("Healthy")
    tabs.look("activity-empty")


def test_the_map_the_streak_and_the_note(tabs, profile):
    add_weeks(profile.db, streak=5)
    note = Context(PLUGIN, profile.db).turn("today", "Good morning")
    content = tabs.open("activity")
    expect(content).to_contain_text("6 days")
    expect(content.get_by_role("img")).to_have_count(14)
    assert content.get_by_label("The note's text").text_content() == note
    tabs.look("activity")

    tabs.tab_to(tabs.button("Month"))
    tabs.page.keyboard.press("Enter")
    expect(content.get_by_role("img")).to_have_count(30)
    tabs.page.reload()
    expect(content.get_by_role("img")).to_have_count(30)


def test_each_person_on_the_gateway_has_their_own(tabs, profile):
    add_weeks(profile.db, streak=3)
    Context(PLUGIN, profile.db).turn("chat", "Hello", platform="telegram", sender=MARKUP)
    content = tabs.open("activity")
    expect(tabs.button(f"telegram:{MARKUP}")).to_have_attribute("aria-pressed", "true")
    expect(content).to_contain_text("on 1 of the last 14 days")
    tabs.button("This machine").click()
    expect(content).to_contain_text("3 days")
    expect(content).to_contain_text("No note yet.")
