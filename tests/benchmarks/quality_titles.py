"""Titles with no model, against the opening message."""

from pathlib import Path

from session_scribe.cli import main

from .quality_data import LANGUAGES, command, conversations, figure, script, write_conversations

TARGETS = {"findability": 0.55, "well formed": 0.98}
OPENING_CHARS = 48  # a title's length, and the cut that gives the data folder's own figure of 0.47
GREETINGS = {
    "en": ("Hi there!", "Hello! How can I help you today?"),
    "zh": ("你好！", "你好！有什么可以帮你的吗？"),
    "ja": ("こんにちは！", "こんにちは！何かお手伝いできることはありますか？"),
}


def greeted(rows):
    def greeting(language):
        asked, answered = GREETINGS[language]
        return [{"role": "user", "content": asked}, {"role": "assistant", "content": answered}]

    return [row | {"messages": greeting(row["language"]) + row["messages"]} for row in rows]


def first(row, role):
    return next((message["content"] for message in row["messages"] if message["role"] == role), "")


def by_id(printed):
    return {entry["id"]: entry["title"] for entry in printed["titles"]}


def figures(data, seed, details):
    """A language's titles compete only with each other, so its findability can exceed that of the whole."""
    score, plain = script(data / "score_titles.py").score, conversations(data)
    baseline_is = f"the opening message, cut to {OPENING_CHARS} characters"
    for label, rows in (("greeting first", greeted(plain)), ("no greeting", plain)):
        file = write_conversations(Path("titles.jsonl"), rows)
        titles = by_id(command(main, "suggest", "--from", file, "--no-model"))
        openings = {row["id"]: " ".join(first(row, "user").split())[:OPENING_CHARS] for row in rows}
        groups = {name: [r for r in rows if r["language"] == code] for code, name in LANGUAGES.items()}
        scores = {
            name: (score(group, titles), score(group, openings)) for name, group in groups.items() if group
        }
        whole = score(rows, titles), score(rows, openings)
        for i, (measure, target) in enumerate(TARGETS.items()):
            ours, baseline = whole[0][i], whole[1][i]
            goal = ("", None) if rows is plain else (f">= {target}", ours >= target)
            what = f"No-model titles, {label}: {measure}"
            yield figure(what, f"{ours:.3f}", f"{baseline:.3f}", *goal, baseline_is)
            for name, (ours, baseline) in scores.items():
                yield figure(f"- {name} ({len(groups[name])})", f"{ours[i]:.3f}", f"{baseline[i]:.3f}")
