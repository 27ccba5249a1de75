"""Time and peak memory of `create --no-model --from` on large Claude Code logs. It needs a POSIX system."""

import json
import os
import sys
import tempfile
from itertools import count
from pathlib import Path

from hermes_common.base.files import MEGABYTE
from hermes_common.base.text import table
from tests.support.agent_logs import Claude
from tests.support.projects import repository

from .child_cost import cost_of
from .speed_rows import row

SMALL_MEGABYTES = 20
LARGE_MEGABYTES = 200
GROWTH_TARGET = 12.5  # linear is 10


def _turn(log, project, number):
    """A request, a read, an edit, a check and an answer. Each turn has its own file and its own check."""
    module = f"module_{number}"
    path = str(project / f"{module}.py")
    source = "".join(f"def rate_{number}_{line}(amount): return amount * {line}\n" for line in range(200))
    failed = number % 5 == 0
    outcome = "Exit code 1\n1 failed, 7 passed" if failed else "8 passed"
    return [
        log.user(f"Fix the rounding in {module}. Don't touch table_{number}."),
        *log.tool("Read", {"file_path": path}, source, details={"file": {"content": source}}),
        *log.tool("Edit", {"file_path": path, "old_string": source[:400], "new_string": source[400:800]}),
        *log.tool("Bash", {"command": f"pytest -q tests/test_{module}.py"}, outcome, is_error=failed),
        log.agent(f"The rounding in {module} is fixed, and the tests pass."),
    ]


def write_log(path, project, megabytes):
    log = Claude(project)
    with path.open("w", encoding="utf-8") as stream:
        for number in count():
            stream.writelines(json.dumps(record) + "\n" for record in _turn(log, project, number))
            if stream.tell() >= megabytes * MEGABYTE:
                break
    return path


def _cost(folder, megabytes):
    project = repository(folder / "project")
    path = write_log(folder / "log.jsonl", project, megabytes)
    command = [Path(sys.executable).with_name("hermes-handoff"), "create", "--no-model", "--from", path]
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "HERMES_HOME": str(folder / "hermes")}
    return cost_of(command, env=env, cwd=project)._asdict()


def large_logs(folder):
    """Rows for the table in `speed.py`."""
    small = _cost(folder / "small-log", SMALL_MEGABYTES)
    large = _cost(folder / "large-log", LARGE_MEGABYTES)
    for key, unit in (("seconds", "CPU seconds"), ("megabytes", "peak MB")):
        growth = large[key] / small[key]
        yield row(
            f"create --from, {LARGE_MEGABYTES} / {SMALL_MEGABYTES} MB, {unit}",
            growth,
            GROWTH_TARGET,
            f"{large[key]:.1f} / {small[key]:.1f}",
        )


def main():
    with tempfile.TemporaryDirectory(prefix="bench-") as temporary:
        print(table([("What", "Result", "Target", "", ""), *large_logs(Path(temporary).resolve())]))


if __name__ == "__main__":
    main()
