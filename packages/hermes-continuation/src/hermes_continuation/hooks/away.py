"""The end of a gateway turn: a notice for the report group."""

from functools import partial

from hermes_common.app.host import Host
from hermes_common.conversation.messages import Session
from hermes_common.conversation.turn import Turn
from hermes_common.hermes import notices
from hermes_common.profile.profile import Profile

from ..settings import Settings


def report_after_turn(host: Host[Settings], profile: Profile[Settings], turn: Turn) -> None:
    limits = profile.settings.auto_watch
    if limits.enabled and limits.deliver and turn.starter == "person" and not turn.is_local:
        host.later((profile.home, turn.session_id), partial(_report, turn.session_id))


def _report(session_id: str, profile: Profile[Settings]) -> None:
    from ..api.away import mark_undelivered, reportable_session, session_notice
    from ..phrases import phrases_in
    from ..wording import away_notice

    target = profile.settings.auto_watch.deliver
    session = reportable_session(profile, session_id)
    if session is None or _is_own_chat(target, session):
        return
    notice = session_notice(profile, session)
    if notice is None:
        return
    try:
        notices.send(target, away_notice(notice.size, notice.changed_files, phrases_in(profile.locale)))
    except Exception:
        mark_undelivered(profile, notice)
        raise


def _is_own_chat(target: str, session: Session) -> bool:
    platform, chat = notices.resolve_target(target)
    return platform == session.source and f"{chat}:".startswith(f"{session.chat_id}:")
