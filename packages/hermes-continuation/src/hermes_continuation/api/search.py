"""Finding the earlier work that a few words, an id or an agent's name stand for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from hermes_common.base.errors import UserError
from hermes_common.base.excerpt import opening
from hermes_common.conversation.caller import Caller
from hermes_common.profile.profile import Profile
from hermes_common.sources.agents import AGENTS, Agent, AgentSession, agent_sessions

from ..settings import Settings
from .earlier import EarlierWork, is_own, work_in
from .matching import Matches, match
from .projects import ProjectArea
from .successors import Successors

_MOST_AGENT_SESSIONS = 30  # each is a file that is read whole
_SEARCHED_ROWS = 400  # at each end of a session
_MOST_CANDIDATES = 6
_TITLE_CHARS = 100


@dataclass(frozen=True, kw_only=True)
class Candidate:
    id: str
    title: str  # masked
    at: float


@dataclass(frozen=True)
class Candidates:
    items: tuple[Candidate, ...]
    matched: bool  # if not, they are only the latest


def find_in_hermes(profile: Profile[Settings], caller: Caller, words: str) -> EarlierWork | Candidates:
    """Among the caller's own sessions: a chat's, or the terminal's in any project.

    An id means that very session, and words mean the newest of the chain that they are found in.
    """
    with profile.history() as history:
        named = history.session(words)
        if named and is_own(caller, named) and (work := work_in(history, named)):
            return work

        def said(work: EarlierWork) -> str:
            parts = history.lineage(work.session) if work.session else []
            return "\n".join(text for part in parts for text in history.talk(part, _SEARCHED_ROWS))

        successors = Successors(profile, history, caller)
        matches = match(words, successors.works, title=lambda work: work.about, said=said)
        return _chosen(replace(matches, found=_one_per_chain(matches.found, successors)), successors.works)


def find_in_agent(
    profile: Profile[Settings], caller: Caller, agent: Agent, folder: Path, words: str
) -> EarlierWork | Candidates:
    """With no words, that agent's newest session in this project."""
    if not caller.is_owner:
        raise UserError("Other agents' sessions aren't available in a chat. Ask Hermes in a terminal.")
    area = ProjectArea.around(folder, profile.home)
    sessions = agent_sessions(agent, area.root, with_subfolders=area.whole_tree)
    found = {session.path: session for session in islice(sessions, _MOST_AGENT_SESSIONS if words else 1)}
    works = [_agents_work(session) for session in found.values()]
    if not works:
        raise UserError(
            f"{agent.name} has no session for {area.root} in {agent.home}. "
            f"Start Hermes in the project's folder, or set {agent.home_variable}."
        )
    for work in works:
        if words in ("", work.id, work.id.partition(":")[2]):
            return work

    def said(work: EarlierWork) -> str:
        messages = found[work.file].conversation.said("person", "answer") if work.file else []
        return "\n".join(message.text for message in messages)

    return _chosen(match(words, works, title=lambda work: work.about, said=said), works)


def agent_meant(name: str, words: str) -> Agent | None:
    """None for Hermes. A candidate's id says by itself whose session it is."""
    key, colon, rest = words.partition(":")
    if colon and key in AGENTS and len(rest.split(" ")) == 1:
        return AGENTS[key]
    name = name.strip().casefold().replace("-", " ").replace("_", " ")
    if name in ("", "hermes"):
        return None
    for key, agent in AGENTS.items():
        if name in (key, agent.name.casefold()):
            return agent
    raise UserError(f"There is no agent {name!r:.40}. Use one of: {', '.join(AGENTS)}.")


def agent_named(name: str) -> Agent | None:
    """By the name that a packet stores."""
    return next((agent for agent in AGENTS.values() if agent.name == name), None)


def agents_work_id(agent: Agent, session_id: str) -> str:
    key = next(key for key, known in AGENTS.items() if known == agent)
    return f"{key}:{session_id}"


def candidate_for(work: EarlierWork) -> Candidate:
    return Candidate(id=work.id, title=opening(work.about, _TITLE_CHARS), at=work.at)


def _one_per_chain(found: Sequence[EarlierWork], successors: Successors) -> list[EarlierWork]:
    """The newest of each, under the title that matched as well as its own."""
    newest: dict[str, EarlierWork] = {}
    for work in found:
        last = successors.newest_in_chain(work)
        if last.id != work.id:
            last = replace(last, about=f"{opening(work.about, _TITLE_CHARS // 2)} → {last.about}")
        newest.setdefault(last.id, last)
        if len(newest) == _MOST_CANDIDATES:
            break
    return list(newest.values())


def _agents_work(found: AgentSession) -> EarlierWork:
    conversation = found.conversation
    request = next((message.text for message in conversation.said("person")), "")
    last_at = max((message.at for message in conversation.messages), default=0)
    return EarlierWork(
        id=agents_work_id(found.agent, conversation.session.id),
        about=conversation.session.title or request,
        at=last_at or found.path.stat().st_mtime,
        file=found.path,
    )


def _chosen(matches: Matches[EarlierWork], works: Sequence[EarlierWork]) -> EarlierWork | Candidates:
    if matches.is_clear:
        return matches.found[0]
    shown = (matches.found or works)[:_MOST_CANDIDATES]
    return Candidates(tuple(map(candidate_for, shown)), matched=bool(matches.found))
