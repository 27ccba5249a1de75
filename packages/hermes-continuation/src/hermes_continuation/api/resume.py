"""Coming back to earlier work, whether or not a packet was made of it."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from hermes_common.base.errors import UserError
from hermes_common.base.files import typed_path
from hermes_common.conversation.caller import Caller
from hermes_common.conversation.completer import Completer
from hermes_common.profile.profile import Profile
from hermes_common.sources.agents import AGENTS

from ..packet.build import carried_by, draft_packet, with_prompt
from ..packet.inputs import StatedValues
from ..packet.model import Packet
from ..settings import Settings
from ..storage import readings
from ..storage.packet_index import RESUMED_FOLDER, IndexedPacket, PacketIndex
from ..storage.resumed import is_resumed, last_resumed, save_resumed
from ..storage.vouching import vouched_packet
from .as_left import as_left
from .create import new_packet_id
from .earlier import EarlierWork, is_own, newest_work, present_ids, work_in
from .gather import gather
from .packets import PacketSearch, ResumedPacket, find_packet, open_packet, packets_here
from .projects import require_folder
from .reading import understand
from .scope import HandoffScope
from .search import (
    Candidate,
    Candidates,
    agent_meant,
    agent_named,
    agents_work_id,
    candidate_for,
    find_in_agent,
    find_in_hermes,
)
from .slight import fuller_work
from .successors import Successors
from .typed import typed_boundaries, typed_values

_PACKET_NAME = re.compile(r"[0-9a-f]{12}|(?:[/~]|\.\.?[/\\]|[a-z]:\\).*|.*\.(?:json|md)", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Wanted:
    """With nothing given, it is the newest earlier work here."""

    packet: str = ""  # a path or an id. Other text is taken for `words`
    words: str = ""  # or a candidate's id
    agent: str = ""


@dataclass(frozen=True)
class _Made:
    """A packet that `create` wrote."""

    row: IndexedPacket
    packet: Packet


@dataclass(frozen=True)
class Resumption:
    resumed: ResumedPacket
    went_on_in: Candidate | None = None  # the last session that took this work up
    fuller: Candidate | None = None  # the session before, where the newest is slight


def resume_work(
    profile: Profile[Settings], caller: Caller, search: PacketSearch, wanted: Wanted, model: Completer | None
) -> Resumption | Candidates:
    require_folder(search.project)
    resumer = _Resumer(profile, caller, search, model)
    name = wanted.packet.strip()
    if _PACKET_NAME.fullmatch(name) or (name and caller.is_owner and _is_file(name, search.cwd)):
        return resumer.with_successor(resumer.packet(find_packet(profile, caller, search, name)))
    words = wanted.words.strip() or name
    if agent := agent_meant(wanted.agent, words):
        found = find_in_agent(profile, caller, agent, search.folder, words)
    elif words:
        found = find_in_hermes(profile, caller, words)
    else:
        return resumer.newest()
    if isinstance(found, EarlierWork):
        return resumer.with_successor(resumer.work(found))
    if not found.items:
        raise UserError("There is no earlier session here to search. Say what you want to work on.")
    return found


def _is_file(name: str, cwd: Path) -> bool:
    try:
        return typed_path(name, cwd).is_file()
    except (UserError, OSError):  # words need not make a path
        return False


@dataclass(frozen=True)
class _Resumer:
    profile: Profile[Settings]
    caller: Caller
    search: PacketSearch
    model: Completer | None

    def with_successor(self, resumed: ResumedPacket) -> Resumption:
        if not resumed.packet.session_id:
            return Resumption(resumed)
        with self.profile.history() as history:
            successor = Successors(self.profile, history, self.caller).last_active(resumed.packet.session_id)
        return Resumption(resumed, went_on_in=candidate_for(successor) if successor else None)

    def newest(self) -> Resumption:
        with self.profile.history() as history:
            work = newest_work(self.profile, history, self.caller, self.search.folder)
            fuller = (
                fuller_work(self.profile, history, self.caller, self.search.folder, work) if work else None
            )
            present = history.session(self.caller.session_id)
            if work is None and present and history.compaction_mark(present):
                work = work_in(history, present)
        if work:
            return Resumption(self.work(work), fuller=candidate_for(fuller) if fuller else None)
        if paths := packets_here(self.profile, self.caller, self.search):
            return Resumption(open_packet(paths[0]))
        advice = "Give a few words of another session, or a packet."
        if self.caller.is_owner:
            advice += f" For another agent's work, name the agent: {', '.join(AGENTS)}."
        raise UserError(f"There is no earlier work here in Hermes. {advice}")

    def packet(self, path: Path) -> ResumedPacket:
        """One that was asked for by name is read again only if its conversation went on."""
        made = next((self._trusted(row) for row in self._rows() if row.path == str(path)), None)
        source = self._source(made) if made else None
        if made and source and source.at > made.row.created_at:
            return self._read(source, made)
        return open_packet(path)

    def work(self, work: EarlierWork) -> ResumedPacket:
        if work.packet is None:
            return self._up_to_date(work, self._made_from(work))
        made = self._trusted(work.packet)
        source = self._source(made) if made else None
        return self._up_to_date(source, made) if source else open_packet(Path(work.packet.path))

    def _up_to_date(self, source: EarlierWork, made: _Made | None) -> ResumedPacket:
        if made and self._will_do(made, source):
            return open_packet(Path(made.row.path))
        return self._read(source, made)

    def _will_do(self, made: _Made, source: EarlierWork) -> bool:
        brief = made.packet.brief
        is_unread = self.model is not None and brief is not None and brief.unread > 0
        # A session inherits from the newest packet that it holds.
        held = PacketIndex(self.profile.store).inherited([self.caller.session_id], [], self.caller)
        is_outranked = held is not None and held.created_at > made.row.created_at
        return not (source.at > made.row.created_at or is_unread or is_outranked)

    def _rows(self) -> list[IndexedPacket]:
        rows = PacketIndex(self.profile.store).visible(self.caller)
        return [row for row in rows if row.chat == self.caller.chat]

    def _trusted(self, row: IndexedPacket) -> _Made | None:
        packet = vouched_packet(row)
        return _Made(row, packet) if packet else None

    def _made_from(self, work: EarlierWork) -> _Made | None:
        session_ids = [work.id.partition(":")[2]]
        if work.session:
            with self.profile.history() as history:
                session_ids = [part.id for part in history.lineage(work.session)]
        rows = (row for row in self._rows() if row.session_id in session_ids and not is_resumed(row))
        standing = (row for row in rows if row.state != "withdrawn")
        return next(filter(None, map(self._trusted, standing)), None)

    def _source(self, made: _Made) -> EarlierWork | None:
        """The conversation that a packet came from, if the caller can come back to it."""
        origin = made.packet.session
        if origin is None:
            return None
        if origin.agent:
            return self._agents_session(origin.agent, origin.id)
        with self.profile.history() as history:
            session = history.session(origin.id)
            if (
                session
                and is_own(self.caller, session)
                and origin.id not in present_ids(history, self.caller)
            ):
                return work_in(history, session)
        return None

    def _agents_session(self, name: str, session_id: str) -> EarlierWork | None:
        agent = agent_named(name)
        if agent is None:
            return None
        work_id = agents_work_id(agent, session_id)
        try:
            found = find_in_agent(self.profile, self.caller, agent, self.search.folder, work_id)
        except UserError:  # the packet outlasts the agent's files
            return None
        return found if isinstance(found, EarlierWork) and found.id == work_id else None

    def _read(self, source: EarlierWork, made: _Made | None) -> ResumedPacket:
        """The model is asked only about what no reading has covered."""
        profile = self.profile
        scope = HandoffScope(
            cwd=self.search.cwd,
            in_chat=True,
            project=self.search.project,
            session_id=source.session.id if source.session else "",
            transcript=str(source.file or ""),
        )
        found = gather(profile, self.caller, scope).evidence
        stated = self._keep_typed(made) if made else StatedValues()
        read = understand(profile, found, self.model, stated.focus)
        now = datetime.now(UTC)
        typed_at = datetime.fromtimestamp(made.row.created_at, UTC) if made else now
        draft = draft_packet(stated, found, read, packet_id=new_packet_id(), now=typed_at, zone=found.zone)
        packet = replace(draft.packet, created_at=now.isoformat())
        packet = self._named(as_left(packet, source.at, profile.data / RESUMED_FOLDER))
        path = save_resumed(
            profile.store, packet, carried_by(draft), data=profile.data, caller=self.caller, now=now
        )
        return replace(open_packet(path), left_at=source.at)

    def _keep_typed(self, made: _Made) -> StatedValues:
        """A boundary joins the user's corrections, where a later message of theirs can end it."""
        key = made.packet.brief.key if made.packet.brief else made.packet.session_id
        known = readings.corrections(self.profile.store, [key])
        for boundary in typed_boundaries(made.packet):
            if boundary not in known:
                readings.save_correction(self.profile.store, key, boundary)
        return typed_values(made.packet)

    def _named(self, packet: Packet) -> Packet:
        """With its prompt. If that says nothing new, it keeps the id that it had last time."""
        row = last_resumed(self.profile.store, self.caller, packet.session_id)
        last = self._trusted(row) if row else None
        if last:
            same = with_prompt(replace(packet, packet_id=last.row.id, created_at=last.packet.created_at))
            if last.row.vouches_for(same):
                return same
        return with_prompt(packet)
