"""`nox` runs lint, types and all tests. `nox -l` lists the other sessions."""

import sys

import nox

nox.options.default_venv_backend = "uv"
nox.options.error_on_missing_interpreters = True
nox.options.sessions = ["lint", "types", "tests", "host"]

PYTHONS = ["3.11", "3.12", "3.13", "3.14"]
PACKAGES = [
    "shared",
    "packages/session-continuity",
    "packages/hermes-continuation",
    "packages/session-scribe",
]


def python(session: nox.Session, *arguments: str) -> None:
    """In the environment that `uv run` made, which has the workspace and the pinned tools."""
    session.run(sys.executable, *arguments, external=True)


@nox.session(python=False)
def lint(session: nox.Session) -> None:
    """Ruff, a scan for secrets, stray whitespace and conflict markers, and stale generated files."""
    python(session, "-m", "ruff", "check", ".")
    python(session, "-m", "ruff", "format", "--check", ".")
    python(session, "-m", "scripts.scan")
    python(session, "-m", "scripts.generate", "--check")


@nox.session(python=False)
def types(session: nox.Session) -> None:
    """Strict mypy on the source, also as Windows sees it, which finds unguarded POSIX calls."""
    python(session, "-m", "mypy")
    python(session, "-m", "mypy", "--platform", "win32")


@nox.session(python=PYTHONS)
def tests(session: nox.Session) -> None:
    """The unit tests, against the packages as built and installed."""
    session.install("--no-sources", "--reinstall", "--group", "test", *(f"./{path}" for path in PACKAGES))
    session.run("python", "-m", "pytest", "--ignore=tests/host", *session.posargs)


@nox.session(python=False)
def host(session: nox.Session) -> None:
    """The tests that drive the real Hermes. HERMES_BIN picks another one."""
    python(session, "-m", "pytest", "tests/host", *session.posargs)


@nox.session(python=False)
def demo(session: nox.Session) -> None:
    """Show all three plugins in the real Hermes, with a scripted model."""
    python(session, "-m", "scripts.demo", *session.posargs)


@nox.session(python=False)
def bundle(session: nox.Session) -> None:
    """Write each plugin's bundle to build/plugins, or to the folder given."""
    python(session, "-m", "scripts.bundle", *session.posargs)


@nox.session(python=False)
def docs(session: nox.Session) -> None:
    """Regenerate the command reference, the settings page and each plugin.yaml."""
    python(session, "-m", "scripts.generate")


@nox.session(python=False)
def bench(session: nox.Session) -> None:
    """Measure speed, as ratios from one run."""
    python(session, "-m", "tests.benchmarks.speed", *session.posargs)


@nox.session(python=False)
def soak(session: nox.Session) -> None:
    """500 turns on the real gateway while CLIs read and retitle."""
    python(session, "-m", "pytest", "tests/host/test_soak.py", "--turns=500", "-s", *session.posargs)


@nox.session(python=False)
def quality(session: nox.Session) -> None:
    """Score titles and packets on a data folder: nox -s quality -- DIR [--endpoint URL --model NAME]."""
    python(session, "-m", "tests.benchmarks.quality", *session.posargs)
