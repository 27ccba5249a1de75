"""A title is about what the person asked, whatever came with it."""

import json
from pathlib import Path

import pytest

from session_scribe.commands import PLUGIN
from session_scribe.titles.language import is_wrong_language
from tests.support.history import agent, edit, tool, user
from tests.support.terminal import Model

TOKEN = "@file:/home/scans/scan-0042.txt"
ATTACHED = f"\n\n--- Attached Context ---\n\n📄 {TOKEN} (9 tokens)\n```\nReceipt 77\n```"
HANDOFF = "[HANDOFF 0123456789ab] Written today.\nGoal: migrate the billing database\n[END OF HANDOFF]"
UPLOAD = "[The user sent a document: 'a.pdf'. It is saved at: /cache/a.pdf. Its text is not inlined here.]"


@pytest.fixture
def title_of(new_db, terminal):
    def suggest(*rows, model=None, **columns):
        new_db.add("s", *rows, **columns)
        flags = [] if model else ["--no-model"]
        return terminal.json(PLUGIN, "suggest", "s", *flags, model=model)["titles"][0]["title"]

    return suggest


@pytest.mark.parametrize(
    "typed", [f"{TOKEN} is my dishwasher under warranty?", "is my dishwasher under warranty?"]
)
def test_t24_a_title_has_no_path_and_no_label(title_of, typed):
    title = title_of(user(typed + ATTACHED), agent("Yes, until May.")).lower()
    assert "warranty" in title
    assert not any(word in title for word in ("scan", "file", "attached", "receipt"))


@pytest.mark.parametrize("pasted", [HANDOFF, "[SESSION CONTINUITY: FRESH] Billing was 9 h earlier."])
def test_r2_a_title_is_about_the_request_after_a_pasted_handoff(title_of, pasted):
    assert title_of(user(f"{pasted}\n\nRestore the NAS backup"), agent("Done.")) == "Restore the NAS backup"


def test_r2_the_model_never_sees_the_pasted_handoff(title_of):
    model = Model("NAS backup restore")
    title_of(user(f"{HANDOFF}\n\nRestore the NAS backup"), agent("Done."), model=model)
    assert "NAS backup" in model.prompts[0] and "billing" not in model.prompts[0]


@pytest.mark.parametrize("stored", [UPLOAD, TOKEN + ATTACHED, "[Content of a.txt]:\nTerms\n\nPage two"])
def test_an_attachment_with_no_words_is_titled_by_its_answer(title_of, stored):
    assert title_of(user(stored), agent("This is a dishwasher warranty.")) == "Dishwasher warranty"


def test_an_attachment_with_no_answer_has_no_subject(title_of):
    assert title_of(user(UPLOAD)) == "Chat with no subject yet"


def test_a_scheduled_job_is_titled_by_its_task(title_of):
    prompt = "[IMPORTANT: You are running as a scheduled cron job. Say [SILENT].]\n\nRestore the NAS backup"
    assert title_of(user(prompt), agent("Done."), source="cron") == "Restore the NAS backup"


def test_a_report_counts_only_the_agents_own_calls(db, terminal):
    sent = tool("delegate_task", {"goal": "Tidy up"}, {"status": "dispatched"})
    db.add("s", user("Tidy the parser"), sent, at=1000)
    db.add("child", user("Tidy up"), edit("/p/a.py"), at=1010, source="subagent", parent_session_id="s")
    report = Path(terminal.json(PLUGIN, "make", "s", "--no-model")["path"]).read_text("utf-8")
    assert "1 tool call," in report and "a.py" in report


def test_suggest_tells_of_lines_that_it_could_not_read(tmp_path, terminal):
    log = tmp_path / "log.jsonl"
    log.write_text(f"{json.dumps(user('Restore the NAS backup'))}\n{{broken\n{json.dumps(agent('Done.'))}\n")
    done = terminal.run(PLUGIN, "suggest", "--from", log, "--no-model")
    assert "Restore the NAS backup" in done.out and "line" in done.err


@pytest.mark.parametrize("pinned", ["en-UK", "English (UK)", "UK English", "en_GB"])
def test_a_region_is_no_language(pinned):
    assert not is_wrong_language("Restoring the backup", "backup", "backup", pinned)
    assert is_wrong_language("Відновлення копії", "backup", "backup", pinned)


@pytest.mark.parametrize("pinned", ["uk", "uk-UA", "Ukrainian"])
def test_ukrainian_can_be_pinned(pinned):
    assert is_wrong_language("Restoring the backup", "backup", "backup", pinned)


def turns(*pairs):
    return [row for said, answer in pairs for row in (user(said), agent(answer))]


def test_what_the_agent_presents_to_someone_who_only_agrees_is_the_subject(title_of):
    talk = turns(
        ("こんにちは", "こんにちは。映画「銀河鉄道の夜」を紹介します"),
        ("お願いします。", "１９８５年の作品です"),
        ("はい。", "アニメ映画です"),
    )
    assert "銀河鉄道の夜" in title_of(*talk)


def test_an_exchange_of_greetings_gets_the_date_however_wordy_the_agent(new_db, terminal):
    talk = turns(
        ("hello", "Hi! I'm Hermes, your AI assistant. I can write code, search the web and manage files."),
        ("how are you?", "I'm doing well, thanks for asking! Which project or bug shall we start on?"),
        ("ok", "Sounds good. I'm here whenever you're ready."),
        ("thanks", "You're welcome! Let me know if you need anything else."),
        ("bye", "Goodbye! Have a great day, and feel free to come back any time."),
    )
    new_db.add("s", *talk)
    terminal.json(PLUGIN, "retitle", "s", "--no-model")
    assert new_db.title("s").startswith("Chat on ")
