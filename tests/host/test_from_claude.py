"""A Claude Code session, continued in the real Hermes."""

from hermes_continuation.commands import PLUGIN
from tests.support.agent_logs import Claude, write_lines
from tests.support.brief_model import Reader
from tests.support.projects import GOAL, REQUEST, RULE, repository


def test_a_claude_code_session_goes_on_in_hermes(hermes):
    invoice = repository(hermes.project, {"invoice.py": "RATE = 1\n"}) / "invoice.py"
    invoice.write_text("RATE = 2\n")
    claude = Claude(hermes.project)
    log = write_lines(
        hermes.user_home / ".claude" / "projects" / "project" / "c1.jsonl",
        claude.user(REQUEST),
        claude.tool("Edit", {"file_path": str(invoice)}),
        claude.tool("Bash", {"command": "pytest"}, "Exit code 1\n1 failed", is_error=True),
    )
    as_written = log.read_bytes()
    hermes.add_bundles(PLUGIN)
    hermes.model.side = Reader(goal=GOAL, rules=[RULE])

    assert "From Claude Code session c1" in hermes.run("handoff", "create", "--from", "claude").stderr
    hermes.chat("Carry on")

    sent = hermes.model.sent_with("Carry on")
    for fact in (GOAL, RULE, "pytest", "1 failed", "invoice.py (uncommitted)", "branch main"):
        assert fact in sent
    assert "search it" not in sent
    assert log.read_bytes() == as_written
    assert not hermes.errors()
