"""Telling the user what a command read."""

from hermes_common.base.excerpt import opening
from hermes_common.base.git import NO_FOLDER
from hermes_common.commands.command import Place
from hermes_common.conversation.messages import Conversation

from ..api.origin import Origin
from ..brief.thread import is_bare
from ..packet.model import RepoState
from ..phrases import OriginPhrases

_ABOUT_CHARS = 60


def about(conversation: Conversation) -> str:
    """Its title, or else the latest request that names something, since that is the work to go on with."""
    requests = [message.text for message in conversation.said("person")]
    named = [text for text in requests if not is_bare(text)] or requests or ["-"]
    return opening(conversation.session.title or named[-1], _ABOUT_CHARS)


def report_origin(origin: Origin, repo: RepoState, place: Place, say: OriginPhrases) -> list[str]:
    """Says which of another agent's sessions was taken, and returns the warnings about the reading."""
    warnings = list(origin.conversation.warnings) if origin.conversation else []
    if repo.problem == NO_FOLDER:
        warnings.append(say.no_folder.format(folder=repo.path))
    if chosen := origin.agent_session:
        session = chosen.conversation.session
        taken = say.agent.format(
            agent=chosen.agent.name, session=session.id, about=about(chosen.conversation), path=chosen.path
        )
        if place.in_chat:  # which has no stderr
            warnings.append(taken)
        else:
            place.progress(taken)
    return warnings
