"""Titles that are only shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hermes_common.base.errors import UserError
from hermes_common.conversation.caller import Caller
from hermes_common.conversation.messages import Conversation
from hermes_common.profile.profile import Profile
from hermes_common.sources.transcripts import read_transcript

from ..settings import Settings
from ..storage.titles import TitleStore
from ..titles.exchanges import Exchange, exchanges_of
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
    asker = TitleAsker(profile, use)
    title = _title_for(TitleStore(profile).exchanges(session), asker)
    return Suggested((SuggestedTitle(session.id, title),), asker.warnings())


def suggest_for_file(profile: Profile[Settings], caller: Caller, path: Path, use: ModelUse) -> Suggested:
    if not caller.is_owner:
        raise UserError("A file can't be read from a chat. Run `hermes scribe` in a terminal.")
    conversations = read_transcript(path)
    asker = TitleAsker(profile, use)

    def suggested(conversation: Conversation) -> SuggestedTitle:
        return SuggestedTitle(conversation.session.id, _title_for(exchanges_of(conversation), asker))

    titles = asker.each(conversations, suggested)
    unread = [warning for conversation in conversations for warning in conversation.warnings]
    return Suggested(tuple(titles), (*unread, *asker.warnings()))


def _title_for(exchanges: Sequence[Exchange], asker: TitleAsker) -> str:
    suggestion = asker.ask_or_phrase(exchanges)
    return suggestion.title if suggestion else _NO_SUBJECT
