"""An audit in the background of this process: one at a time for each profile."""

import contextvars
import threading
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from hermes_common.base.errors import UserError, describe
from hermes_common.conversation.caller import Caller
from hermes_common.conversation.completer import Completer
from hermes_common.profile.profile import Profile

from ..settings import Settings
from .asking import ModelGivenUp, ModelUse, Progress
from .audit import AuditScope, AuditTally, audit_for_review

_AFTER_FAILURE = "What was proposed so far is kept. Start the audit again, with or without the model."


@dataclass(frozen=True, kw_only=True)
class JobReport:
    state: Literal["running", "stopping", "stopped", "finished", "failed"]
    use_model: bool
    include_unknown: bool
    progress: Progress  # its total is 0 while the sessions are being listed
    tally: AuditTally | None = None  # once it has stopped or finished
    ended_at: float = 0  # likewise
    failure: str = ""

    @property
    def is_active(self) -> bool:
        return self.state in ("running", "stopping")


_reports: dict[Path, JobReport] = {}  # the latest, by Hermes home
_lock = threading.Lock()


def latest_job(profile: Profile[Settings]) -> JobReport | None:
    return _reports.get(profile.home)


def start_job(
    profile: Profile[Settings], caller: Caller, model: Completer | None, *, include_unknown: bool
) -> JobReport:
    """The thread gets a copy of this context, by which Hermes knows whose model to ask."""
    report = JobReport(
        state="running",
        use_model=model is not None,
        include_unknown=include_unknown,
        progress=Progress("checking", 0, 0),
    )
    job = _Job(profile, caller, model, AuditScope(include_unknown=include_unknown))
    with _lock:
        require_no_job(profile)
        threading.Thread(target=contextvars.copy_context().run, args=(job.run,), daemon=True).start()
        _reports[profile.home] = report
    return report


def stop_job(profile: Profile[Settings]) -> JobReport | None:
    """Requests that were already sent are awaited, and their titles kept."""
    with _lock:
        report = latest_job(profile)
        if report and report.is_active:
            _reports[profile.home] = replace(report, state="stopping")
        return latest_job(profile)


def require_no_job(profile: Profile[Settings]) -> None:
    report = latest_job(profile)
    if report and report.is_active:
        raise UserError("An audit is running in this profile. Wait for it, or stop it.")


@dataclass(frozen=True)
class _Job:
    profile: Profile[Settings]
    caller: Caller
    model: Completer | None
    scope: AuditScope

    def run(self) -> None:
        use = ModelUse(get_model=lambda: self.model, watch=self._note_progress, may_go_on=self._may_go_on)
        try:
            tally = audit_for_review(self.profile, self.caller, self.scope, use)
        except ModelGivenUp as error:
            self._fail(f"{error.cause} {_AFTER_FAILURE}")
        except Exception as error:
            self._fail(describe(error))
        else:
            self._end(tally)

    def _may_go_on(self) -> bool:
        with _lock:
            return _reports[self.profile.home].state == "running"

    def _note_progress(self, progress: Progress) -> None:
        """What is passed over after a stop doesn't count as done."""
        with _lock:
            report = _reports[self.profile.home]
            if report.state == "running":
                _reports[self.profile.home] = replace(report, progress=progress)

    def _end(self, tally: AuditTally) -> None:
        with _lock:
            report = _reports[self.profile.home]
            ended = replace(report, state="finished" if report.state == "running" else "stopped", tally=tally)
            _reports[self.profile.home] = replace(ended, ended_at=time.time())

    def _fail(self, failure: str) -> None:
        with _lock:
            report = _reports[self.profile.home]
            _reports[self.profile.home] = replace(report, state="failed", failure=failure)
