"""Hermes loads every plugin at each start, so loading one must leave its working code alone."""

import subprocess
import sys

import pytest

WORKING_CODE = {"api", "absence", "brief", "evidence", "packet", "titles", "installer", "frames", "history"}


@pytest.mark.parametrize("package", ["session_continuity", "hermes_continuation", "session_scribe"])
def test_loading_a_plugin_imports_only_its_declarations(package):
    code = f"import sys, {package}.plugin; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    ours = [name for name in loaded if name.startswith((package, "hermes_common"))]
    assert f"{package}.plugin" in ours
    assert [name for name in ours if WORKING_CODE & set(name.split("."))] == []
