"""Redaction, on the data folder's secret shapes and harmless look-alikes."""

from hermes_common.base.redact import scrub

from .quality_data import figure, script

DRAWS = 200


def figures(data, seed, details):
    cases = script(data / "secret_cases.py")
    leaked = {
        case["name"]: draw
        for draw in range(seed, seed + DRAWS)
        for case in cases.draw(cases.SECRETS, draw)
        if cases.leaks(case["secret"], scrub(case["text"]))
    }
    changed = [text for text in cases.HARMLESS if scrub(text) != text]
    details += [f"Secret leaked: {name}, with seed {draw}" for name, draw in leaked.items()]
    details += [f"Harmless text changed: {text}" for text in changed]
    shapes, harmless = len(cases.SECRETS), len(cases.HARMLESS)
    yield figure(
        f"Secret shapes caught with each of {DRAWS} seeds",
        f"{shapes - len(leaked)}/{shapes}",
        "19/30",
        "all",
        not leaked,
        "Hermes' redactor (quoted, not run)",
    )
    yield figure("Harmless texts kept", f"{harmless - len(changed)}/{harmless}", "", "all", not changed)
