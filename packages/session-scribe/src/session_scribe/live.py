"""Titling a conversation as it happens."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

from hermes_common.caller import Caller
from hermes_common.host import runtime
from hermes_common.host.turns import Turn
from hermes_common.host.wiring import Host
from hermes_common.llm import ModelError
from hermes_common.profile import Profile

from .desk import Desk, Entry
from .settings import Settings
from .state import LiveState
from .titles import clash, fit, propose, reply
from .titles.ownership import Origin, applied
from .titles.schedule import Progress
from .titles.turns import Exchange, exchanges

# Only Hermes' own titler renames a topic or thread there. It tries after each of the first two turns.
_THREAD_PLATFORMS = ("telegram", "discord")
_HERMES_TURNS = 2
_HERMES_GRACE_SECONDS = 10.0
_IDLE_WAIT_SECONDS = 60.0


class LiveTitles:
    def __init__(self, host: Host[Settings]) -> None:
        self._host = host
        self._switches = 0  # how many times anyone has typed /model
        self._models: dict[tuple[object, str], str] = {}  # of each session with a look under way

    def turn_started(self, profile: Profile[Settings], turn: Turn) -> None:
        if (profile.home, turn.session_id) in self._models:
            self._models[profile.home, turn.session_id] = turn.model

    def command_seen(self, text: str) -> None:
        self._switches += text.lower().startswith("/model")

    def turn_ended(self, profile: Profile[Settings], turn: Turn) -> None:
        if turn.starter != "person" or not profile.settings.auto_title:
            return
        desk, state = Desk(profile), LiveState(profile.store)
        entry = desk.read(turn.session_id)
        if not entry or not entry.session.by_person or not state.is_on(Caller.of(entry.session).chat):
            return
        if entry.origin is Origin.NONE and entry.session.parent_id:
            entry = _inherit_title(desk, entry)
        if not entry.origin.replaceable:
            last = next(iter(applied(entry.changes, entry.session.title)), None)
            if last and last.new != entry.title and entry.origin is Origin.PERSON:
                desk.ledger.note_rename(entry.session, last)
            return
        progress = state.advance(turn.session_id, lambda p: p._replace(turns=p.turns + 1))
        if progress.turns == 1 and not turn.first:  # it began before we were installed
            with profile.history() as history:
                before = len(history.conversation(entry.session, tools=False).said("person"))
            progress = state.advance(turn.session_id, lambda p: p._replace(turns=max(before, 1)))
        in_thread = entry.session.source in _THREAD_PLATFORMS and entry.session.thread_id
        if not in_thread or progress.turns > _HERMES_TURNS:
            self._title(desk, entry, turn, progress)
        elif progress.turns == _HERMES_TURNS and entry.origin is Origin.NONE:
            self._host.later(("grace", profile.home, turn.session_id), lambda p: self._step_in(p, turn))

    def session_closed(self, profile: Profile[Settings], event: Mapping[str, Any]) -> None:
        """With no model, since Hermes may be about to exit."""
        if profile.settings.auto_report:
            from .report import write_report

            with profile.history() as history:
                session = history.session(str(event.get("session_id") or ""))
                conversation = history.conversation(session) if session and session.by_person else None
            if conversation and exchanges(conversation):
                write_report(profile, conversation)

    def _step_in(self, profile: Profile[Settings], turn: Turn) -> None:
        time.sleep(_HERMES_GRACE_SECONDS)
        desk = Desk(profile)
        if (entry := desk.read(turn.session_id)) and entry.origin is Origin.NONE:
            self._title(desk, entry, turn, Progress(_HERMES_TURNS))

    def _title(self, desk: Desk, entry: Entry, turn: Turn, progress: Progress) -> None:
        profile, state = desk.profile, LiveState(desk.profile.store)
        key = (profile.home, turn.session_id)
        due = progress.due(follow_drift=profile.settings.improve_titles)
        due = due and turn.model not in state.refusals() and not self._host.background.running(key)
        by_hermes = entry.origin in (Origin.HERMES_DERIVED, Origin.HERMES_MODEL)
        blank = entry.origin in (Origin.NONE, Origin.PLACEHOLDER) or (by_hermes and reply.junk(entry.title))
        if not (due or blank):
            return
        turns = desk.turns(entry.session)
        if blank:
            _write_without_model(desk, entry, turns)
        if due and turns:
            state.advance(turn.session_id, Progress.attempted)
            self._models[profile.home, turn.session_id] = turn.model
            switches = self._switches
            self._host.later(key, lambda p: self._look(p, turn, turns, entry.session.model, switches))

    def _look(
        self,
        profile: Profile[Settings],
        turn: Turn,
        turns: Sequence[Exchange],
        stored_model: str,
        switches: int,
    ) -> None:
        desk, state = Desk(profile), LiveState(profile.store)

        def may_ask() -> bool:
            """Never during a turn, and never a model that the user has left: it would be loaded again."""
            deadline = time.monotonic() + _IDLE_WAIT_SECONDS
            while self._host.turns.busy(None if self._host.model.local else turn.session_id):
                if time.monotonic() > deadline:
                    return False
                time.sleep(0.05)
            now, cli = desk.read(turn.session_id), runtime.interactive_cli(self._host.ctx)
            models = {
                self._models[profile.home, turn.session_id],
                getattr(getattr(cli, "agent", None), "model", turn.model),
            }
            same = models == {turn.model} and switches == self._switches
            return bool(same and now and now.origin.replaceable and now.session.model == stored_model)

        try:
            entry = desk.read(turn.session_id)
            if entry and not _hermes_got_it_right(entry, turns, profile.settings):
                suggestion = propose.from_model(
                    turns,
                    self._host.model,
                    profile.settings,
                    language=propose.pinned_language(profile.config),
                    current=entry.title if entry.origin.settled else "",
                    may_ask=may_ask,
                )
                _write_if_better(desk, turn.session_id, suggestion.title, turns)
            state.advance(turn.session_id, Progress.looked)
        except propose.Withdrawn:
            state.advance(turn.session_id, lambda p: p._replace(attempts=0, next_look=0))
        except ModelError as error:
            if isinstance(error, propose.Rejected):  # it did answer, so this counts towards the three looks
                state.advance(turn.session_id, Progress.looked)
            if error.auth:
                state.refused(turn.model, str(error))
            raise
        finally:
            del self._models[profile.home, turn.session_id]


def _inherit_title(desk: Desk, entry: Entry) -> Entry:
    """When compaction moves a conversation to a new id, its title and its owner go with it."""
    with desk.profile.history() as history:
        titled = [desk.entry(history, s) for s in history.lineage(entry.session) if s.title]
    if titled:
        last = titled[-1]
        desk.write(
            entry, last.title, last.origin, last.session.title_source, can_undo=False, release=last.session.id
        )
    return desk.read(entry.session.id) or entry


def _write_without_model(desk: Desk, entry: Entry, turns: Sequence[Exchange]) -> None:
    if suggestion := propose.from_phrases(turns):
        desk.write_first_free(entry, desk.variants(entry.session, suggestion.title, turns), suggestion.origin)
    elif entry.origin is Origin.NONE:
        title = clash.placeholder(desk.started(entry.session))
        desk.write_first_free(entry, (title, f"{title} ({entry.session.id[-40:]})"), Origin.PLACEHOLDER)


def _hermes_got_it_right(entry: Entry, turns: Sequence[Exchange], settings: Settings) -> bool:
    by_hermes = entry.origin is Origin.HERMES_MODEL and not settings.style and not reply.junk(entry.title)
    return by_hermes and fit.coverage(entry.title, turns) == 1


def _write_if_better(desk: Desk, session_id: str, title: str, turns: Sequence[Exchange]) -> None:
    """The title is read again here, because a person or Hermes may have set one while the model thought."""
    for _ in range(2):
        entry = desk.read(session_id)
        if not entry or not entry.origin.replaceable:
            return
        restyle = entry.origin is Origin.HERMES_MODEL and desk.profile.settings.style
        worth_keeping = entry.origin.settled and not restyle and not reply.junk(entry.title)
        if worth_keeping and not fit.is_better(title, entry.title, turns):
            return
        if desk.write_first_free(entry, desk.variants(entry.session, title, turns), Origin.MODEL):
            return
