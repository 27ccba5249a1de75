"""`watch`, for one project or for all of `watch_repos`."""

import os
from pathlib import Path

from hermes_common import git, health
from hermes_common.commands.table import Call, Result
from hermes_common.errors import UserError

from ..evidence.record import Record
from ..messages import joined, line
from ..settings import Settings
from ..sources import newest_in, project_key
from ..watch import gate, levels
from .assess import assess, preview, result, verdict
from .gather import language_of


def watch(call: Call[Settings]) -> Result:
    if call.args.all:
        return _watch_all(call)
    args = call.args
    assessment = assess(call, explicit=args.explicit_request)
    calls = assessment.metrics.tool_calls if args.tool_calls is None else args.tool_calls
    minutes = assessment.metrics.minutes if args.elapsed_minutes is None else args.elapsed_minutes
    changed = len(assessment.found.repo.changes)
    signals = levels.watch_signals(
        calls, minutes, changed, args.dirty_threshold, call.profile.settings.auto_watch
    )
    level = "advise" if signals and assessment.report["level"] == "observe" else assessment.report["level"]
    report = assessment.report | verdict(call, level, [*assessment.report["signals"], *signals])
    data = {
        "success": True,
        "level": level,
        "watch_signals": signals,
        "recommendation": report,
        "preview": preview(call, assessment) if level == "prepare" else None,
        "would_write": False,
        "metrics": {"tool_calls": calls, "elapsed_minutes": minutes, "changed_files": changed},
    }
    counts = line("watch.counts", calls=calls, minutes=minutes, files=changed).text(language_of(call))
    return result(call, data, report, [counts])


def _watch_all(call: Call[Settings]) -> Result:
    profile, language = call.profile, language_of(call)
    if call.args.trigger not in ("cli", "cron"):
        raise UserError("--trigger must be cli or cron.")
    notices = []
    warnings = [line("watch.no_repos").text(language)] * (not profile.settings.watch_repos)
    for number, name in enumerate(profile.settings.watch_repos * profile.settings.auto_watch.enabled, 1):
        folder = Path(os.path.expanduser(os.path.expandvars(name)))  # noqa: PTH111 - Path's own would raise
        if not (folder.is_absolute() and folder.is_dir()):
            error = UserError(
                f"Entry {number} of watch_repos is not the full path of a folder. Correct or remove it."
            )
            health.record_error(profile.data, str(error))
            warnings.append(str(error))
            continue
        with profile.history() as history:
            session = newest_in(history, folder, profile)
            record = Record(history.conversation(session)) if session else None
        if record and (
            notice := gate.evaluate(
                profile, project_key(folder), record, git.read_repo(folder), call.args.trigger
            )
        ):
            notices.append(joined(notice, language))
    return Result({"success": True, "notices": notices}, lead="\n\n".join(notices), warnings=warnings)
