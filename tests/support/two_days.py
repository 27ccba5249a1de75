"""A task that spans two days: the rules change on the first, and a colleague commits overnight."""

import json
import os
import subprocess
import time

from .brief_model import Note, Reader, Rule
from .projects import GOAL, INVOICE_FILES, RULE, TITLE

NIGHT = 20 * 3600
BAN = "Don't commit anything."
REQUEST = f"Fix the invoice discount bug: it should be a percentage. {RULE} {BAN}"
LIFTING = "Committing is fine now"
NEW_RULE = "Always round half up."
CHANGE = f"{LIFTING}, so commit it. {NEW_RULE} We'll do the rounding tomorrow."
OPEN_ITEM = "Round the totals"
QUESTION = "Where were we?"
AUTHOR = "A Colleague"
SUBJECT = "Store amounts in cents"


def git_dates(at):
    return {"GIT_AUTHOR_DATE": f"{int(at)} +0000", "GIT_COMMITTER_DATE": f"{int(at)} +0000"}


def git_at(folder, at, *arguments, author="Test"):
    identity = ["-c", f"user.name={author}", "-c", "user.email=test@example.com"]
    command = ["git", *identity, "-c", "commit.gpgsign=false", "-C", str(folder), *arguments]
    subprocess.run(command, check=True, capture_output=True, env=os.environ | git_dates(at))


def commit_at(folder, at, subject, author="Test"):
    git_at(folder, at, "add", "-A")
    git_at(folder, at, "commit", "-q", "--allow-empty", "-m", subject, author=author)


def set_up(hermes):
    """The repository as it was yesterday morning, and the model's part."""
    project = hermes.project
    yesterday = time.time() - NIGHT - 60
    for name, text in INVOICE_FILES.items():
        (project / name).write_text(text, encoding="utf-8")
    git_at(project, yesterday, "init", "-q", "-b", "main")
    commit_at(project, yesterday, "Add invoices")
    fix = {"old_string": "sum(items) - discount", "new_string": "sum(items) * (100 - discount) / 100"}
    hermes.model.scripts[REQUEST] = [
        ("patch", {"mode": "replace", "path": str(project / "invoice.py"), **fix}),
        ("terminal", {"command": f"cd {project} && python3 -m unittest"}),
        "The discount is a percentage now, and the test passes.",
    ]
    hermes.model.scripts[CHANGE] = [
        ("terminal", {"command": f"cd {project} && git commit -am 'Fix the discount'"}),
        "Committed.",
    ]
    hermes.model.scripts[QUESTION] = [("hermes_handoff_resume", {}), "The rounding is next."]
    git_at(project, yesterday, "config", "user.name", "Test")
    git_at(project, yesterday, "config", "user.email", "test@example.com")
    hermes.env |= git_dates(yesterday)
    reader = Reader(
        goal=Note(GOAL, at=REQUEST),
        rules=[RULE, Rule(BAN, ended_by=LIFTING), NEW_RULE],
        open=[Note(OPEN_ITEM, at="rounding tomorrow")],
        otherwise=TITLE,
    )
    hermes.model.side = lambda prompt: TITLE if "<conversation>" in prompt else reader(prompt)


def pass_the_night(hermes):
    project = hermes.project
    hermes.age(NIGHT)
    with (project / "invoice.py").open("a", encoding="utf-8") as stream:
        stream.write("\n\nCENTS = 100\n")
    commit_at(project, time.time() - NIGHT / 2, SUBJECT, author=AUTHOR)


def tool_result(model, opening=QUESTION):
    """What the model's last request for that message held as the tool's answer."""
    messages = model.turns(opening)[-1]["messages"]
    return json.loads([message for message in messages if message["role"] == "tool"][-1]["content"])
