"""Titles that are only shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hermes_common.base.errors import UserError
from hermes_common.conversation.caller import Caller
from hermes_common.conversation.completer import ModelError
from hermes_common.conversation.messages import Conversation
from hermes_common.profile.profile import Profile
from hermes_common.sources.transcripts import read_transcript

from ..settings import Settings
from ..titles.exchanges import exchanges_of
from ..titles.phrase import from_phrases
from .asking import ModelUse, TitleAsker
from .sessions import visible_title

_NO_SUBJECT = "Chat with no subject yet"


@dataclass(frozen=True)
class SuggestedTitle:
    id: str
    title: str


@dataclass(frozen=True)
class Suggested:
    titles: tuple[SuggestedTitle, ...]
    warnings: tuple[str, ...]


def suggest_for_session(
    profile: Profile[Settings], caller: Caller, session_id: str, use: ModelUse
) -> Suggested:
    session = visible_title(profile, caller, session_id).session
    with profile.history() as history:
        conversation = history.conversation(session, tools=False)
    return _suggest([conversation], TitleAsker(profile, use))


def suggest_for_file(profile: Profile[Settings], caller: Caller, path: Path, use: ModelUse) -> Suggested:
    if not caller.is_owner:
        raise UserError("A file can't be read from a chat. Run `hermes scribe` in a terminal.")
    conversations = read_transcript(path)
    return _suggest(conversations, TitleAsker(profile, use))


def _suggest(conversations: Sequence[Conversation], asker: TitleAsker) -> Suggested:
    def title_for(conversation: Conversation) -> SuggestedTitle:
        exchanges = exchanges_of(conversation)
        try:
            suggestion = asker.ask(exchanges) or from_phrases(exchanges)
        except ModelError:
            suggestion = from_phrases(exchanges)
        return SuggestedTitle(conversation.session.id, suggestion.title if suggestion else _NO_SUBJECT)

    titles = asker.each(conversations, title_for)
    unread = [warning for conversation in conversations for warning in conversation.warnings]
    return Suggested(tuple(titles), (*unread, *asker.warnings()))
