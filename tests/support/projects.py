"""Small git repositories, and the bug that the demo fixes."""

import subprocess

from .brief_model import Note, Reader

RULE = "Do not touch billing_schema.sql."
REQUEST = f"Fix the invoice discount bug: it should be a percentage. {RULE}"
GOAL = "Make the invoice discount a percentage."
TITLE = "Invoice discount percentage bug"
_TEST = """import unittest

from invoice import total


class Discount(unittest.TestCase):
    def test_is_a_percentage(self):
        self.assertEqual(total([100, 100], 10), 180)
"""
INVOICE_FILES = {
    "invoice.py": "def total(items, discount=0):\n    return sum(items) - discount\n",
    "test_invoice.py": _TEST,
    "billing_schema.sql": "CREATE TABLE invoices (id INTEGER);\n",
    ".gitignore": "__pycache__/\n",
}


def git(folder, *arguments, check=True):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    command = ["git", *identity, "-C", str(folder), *arguments]
    return subprocess.run(command, check=check, capture_output=True, encoding="utf-8").stdout.strip()


def commit(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "-m", "Work")


def repository(folder, files=None):
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "-q", "-b", "main")
    commit(folder, files or {"notes.txt": "notes\n"})
    return folder


def invoice_project(hermes):
    """A repository with a bug, and a model that knows how to fix it."""
    repository(hermes.project, INVOICE_FILES)
    fix = {"old_string": "sum(items) - discount", "new_string": "sum(items) * (100 - discount) / 100"}
    hermes.model.scripts[REQUEST] = [
        ("patch", {"mode": "replace", "path": str(hermes.project / "invoice.py"), **fix}),
        ("terminal", {"command": f"cd {hermes.project} && python3 -m unittest"}),
        "The discount is a percentage now, and the test passes.",
    ]
    hermes.model.scripts |= {
        "hello": ["Hello!"],
        "Where were we?": ["The discount is fixed, but not committed."],
    }
    reader = Reader(goal=Note(GOAL, at=REQUEST), rules=[RULE], otherwise="Friendly greeting")
    hermes.model.side = lambda prompt: TITLE if "<conversation>" in prompt else reader(prompt)


def session_from_eight_hours_ago(hermes):
    invoice_project(hermes)
    session_id = hermes.chat("hello")
    hermes.chat(REQUEST, resume=session_id)
    hermes.age(8 * 3600)
    return session_id
