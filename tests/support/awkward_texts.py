"""Texts that repeat what a pattern looks for and never finish it, which is what makes a pattern slow."""

import random

from .history import agent, edit, shell, tool, user

PROSE = "We moved the seedlings to the cold frame, and the frost held off until the weekend. "
PIECES = (
    *" \n\t\"'`\\/.,:;=-_*#[](){}<>|&$@!?a1Aé密。",
    *("../", "--", "&& ", "; ", "$(", "<<EOF\n", "2>&1 ", "cd a ", "env A=1 ", "bash -c ", "git ", "git -C "),
    *("pytest ", "npm run ", "uv run ", "rm ", "a.py ", "a/", "https://", "1 failed", "passed ", "FAILED "),
    *("token ", "password", "my key ", "sk-proj-", "eyJ", "curl ", "x" * 156, "ACGT" * 40, "seed ", "abcd "),
    *("[The user sent ", "[Replying to: ", "[System note: ", "<system-reminder>", "```\n", "> ", "@file:"),
    *("Don't ", "never ", "always ", "I pushed ", "tests pass ", "不要", "- [ ] ", "# ", "\x1b[", "\u200b"),
)


def repeated(unit, length):
    return (unit * (length // len(unit) + 1))[:length]


def awkward_units(seed, count):
    rng = random.Random(seed)
    return ["".join(rng.choices(PIECES, k=rng.randint(1, 3))) for _ in range(count)]


def rows_with(text):
    """The rows of a short session for each place where a text can stand."""
    opening = [user("Fix the rounding in prices.py"), edit("prices.py")]
    return {
        "user's message": [*opening, agent("Fixed."), user(text), agent("Noted.")],
        "agent's reply": [*opening, agent(text)],
        "command": [*opening, shell(text), agent("Fixed.")],
        "check's output": [*opening, shell("pytest", text, 1), agent("One fails.")],
        "tool's result": [*opening, tool("patch", {"path": "a.py", "patch": text}, text), agent("Fixed.")],
    }
