"""`schedule`: a no-agent Hermes cron job that runs `watch --all`."""

import json
import re
from pathlib import Path
from typing import Any

from hermes_common.commands.table import Call, Result
from hermes_common.errors import UserError
from hermes_common.files import private_folder, write_atomically
from hermes_common.host.program import MODULE, Hermes

from ..messages import line
from ..settings import Settings
from .gather import language_of

_SCRIPT_NAME = "hermes-continuation-watch.py"
# Hermes runs this with its own Python, and delivers whatever it prints.
_SCRIPT = '''"""Written by `hermes-handoff schedule`. Remove it with `hermes-handoff schedule --off`."""

import os
import subprocess
import sys
from pathlib import Path

home = Path(__file__).resolve().parent.parent
profile = ["-p", "default"] if (home / "active_profile").exists() else []
done = subprocess.run(
    [sys.executable, "-m", {module!r}, *profile, *{arguments!r}],
    env={{**os.environ, "HERMES_HOME": str(home), "PYTHONIOENCODING": "utf-8"}},
    capture_output=True,
)
sys.stdout.buffer.write(done.stdout)
# An error's own text could name a path. Once the plugin is uninstalled, there is nothing to say.
if done.returncode and b"invalid choice" not in done.stderr:
    sys.exit("Run `hermes handoff status` to see why.")
'''


def schedule(call: Call[Settings]) -> Result:
    args, home, language = call.args, call.profile.home, language_of(call)
    script, before = home / "scripts" / _SCRIPT_NAME, _our_jobs(home)
    if args.off:
        remove_job(call)
        return Result({"success": True, "job_id": None}, lead=line("schedule.off").text(language))
    target = args.deliver or call.profile.settings.auto_watch.deliver
    if not re.fullmatch(r"[1-9]\d{0,4}[mhd]", args.every):
        raise UserError(f"--every is {args.every!r}; it must be a number and m, h or d, such as 30m.")
    if not re.match(r"[A-Za-z][\w-]*(?:$|[:,])", target):
        raise UserError("Say where notices go with --deliver, such as feishu or telegram:CHAT_ID.")
    if not call.profile.enabled:
        raise UserError("The job runs the installed plugin. Run `hermes-handoff install` first.")
    hermes = Hermes.find(home)
    words = [
        "handoff",
        "watch",
        "--all",
        "--trigger",
        "cron",
        *(["--locale", language] if args.locale else []),
    ]
    write_atomically(
        private_folder(script.parent) / script.name, _SCRIPT.format(module=MODULE, arguments=words)
    )
    said = hermes.require(
        *("cron", "create", f"every {args.every}", "--name", "handoff-watch", "--no-agent"),
        *("--script", _SCRIPT_NAME, f"--deliver={target}"),
    )
    new = [job["id"] for job in _our_jobs(home) if job["id"] not in {old["id"] for old in before}]
    if not new:
        raise UserError(f"Hermes made no job: {said.strip()} See `hermes cron list`.")
    for job in before:
        hermes.require("cron", "remove", job["id"])
    return Result(
        {"success": True, "job_id": new[0], "every": args.every, "deliver": target},
        lead=line("schedule.on", every=args.every, target=target).text(language),
        warnings=[line("watch.no_repos").text(language)] * (not call.profile.settings.watch_repos),
    )


def remove_job(call: Call[Settings]) -> list[str]:
    home = call.profile.home
    jobs = _our_jobs(home)
    for job in jobs:
        Hermes.find(home, getattr(call.args, "hermes", None)).require("cron", "remove", job["id"])
    (home / "scripts" / _SCRIPT_NAME).unlink(missing_ok=True)
    return ["Removed the scheduled watch."] * bool(jobs)


def _our_jobs(home: Path) -> list[dict[str, Any]]:
    path = home / "cron" / "jobs.json"
    try:
        jobs = json.loads(path.read_bytes())["jobs"] if path.exists() else []
        return [job for job in jobs if str(job.get("script")).endswith(_SCRIPT_NAME)]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UserError(f"{path} can't be read as Hermes' job list. See `hermes cron list`.") from error
