"""The script that Hermes' scheduler runs, and the jobs that name it."""

import json
from collections.abc import Sequence
from pathlib import Path

from hermes_common.base.errors import UserError
from hermes_common.base.files import private_folder, write_atomically

SCRIPT_NAME = "hermes-continuation-watch.py"
# Hermes runs this with its own Python, and delivers whatever it prints.
_SCRIPT = '''"""Written by `hermes-handoff schedule`. Remove it with `hermes-handoff schedule --off`."""

import os
import subprocess
import sys
from pathlib import Path

home = Path(__file__).resolve().parent.parent
profile = ["-p", "default"] if (home / "active_profile").exists() else []
# On a managed install, only this process's search path leads to the current Hermes.
folders = [folder for folder in sys.path if Path(folder).resolve() != home / "scripts"]
start = f"import runpy, sys; sys.path[:] = {{folders!r}}; "
start += "runpy.run_module({module!r}, run_name='__main__', alter_sys=True)"
done = subprocess.run(
    [sys.executable, "-c", start, *profile, *{arguments!r}],
    env={{**os.environ, "HERMES_HOME": str(home), "PYTHONIOENCODING": "utf-8"}},
    capture_output=True,
)
sys.stdout.buffer.write(done.stdout)
# An error's own text could name a path. Once the plugin is uninstalled, there is nothing to say.
if done.returncode and b"invalid choice" not in done.stderr:
    sys.exit("Run `hermes handoff status` to see why.")
'''


def write_script(home: Path, module: str, arguments: Sequence[str]) -> None:
    text = _SCRIPT.format(module=module, arguments=list(arguments))
    write_atomically(private_folder(home / "scripts") / SCRIPT_NAME, text)


def remove_script(home: Path) -> None:
    (home / "scripts" / SCRIPT_NAME).unlink(missing_ok=True)


def our_job_ids(home: Path) -> list[str]:
    path = home / "cron" / "jobs.json"
    try:
        jobs = json.loads(path.read_bytes())["jobs"] if path.exists() else []
        return [str(job["id"]) for job in jobs if str(job.get("script")).endswith(SCRIPT_NAME)]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UserError(f"{path} can't be read as Hermes' job list. See `hermes cron list`.") from error
