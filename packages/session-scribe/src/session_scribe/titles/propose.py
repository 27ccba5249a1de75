"""Getting a title for one conversation, from the model if there is one."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from hermes_common.config import dig
from hermes_common.llm import Completer, ModelError

from ..settings import Settings
from . import prompt, reply
from .language import is_wrong_language
from .ownership import Origin
from .phrase import phrase_title
from .turns import Exchange

_MAX_TOKENS = 700  # reasoning models think first, and return nothing if they run out


class Rejected(ModelError):
    """The model answered twice, and neither was a title."""


class Withdrawn(Exception):
    """The moment for asking has passed."""


class Suggestion(NamedTuple):
    title: str
    origin: Origin


def pinned_language(config: object) -> str:
    return str(dig(config, "auxiliary", "title_generation", "language") or "").strip()


def from_phrases(turns: Sequence[Exchange]) -> Suggestion | None:
    title = phrase_title(turns)
    return Suggestion(title, Origin.PHRASE) if title else None


def from_model(
    turns: Sequence[Exchange],
    model: Completer,
    settings: Settings,
    *,
    language: str = "",
    current: str = "",
    may_ask: Callable[[], bool] = lambda: True,
) -> Suggestion:
    transcript = prompt.digest(turns, settings)
    user_text = "\n".join(line[6:] for line in transcript.split("\n") if line.startswith("User: "))
    # Small models repeat any title that they are shown, so it is shown only where `fit` can't judge.
    request = first = prompt.title_prompt(
        transcript, language=language, style=settings.style, current=current if language else ""
    )
    for _ in range(2):
        if not may_ask():
            raise Withdrawn
        title = reply.clean(model.complete(request, max_tokens=_MAX_TOKENS, timeout=settings.timeout))
        rejection = reply.junk(title)
        if not rejection and is_wrong_language(title, user_text, f"{transcript}\n{settings.style}", language):
            rejection = "in the wrong language"
        if not rejection:
            return Suggestion(title, Origin.MODEL)
        request = prompt.second_prompt(first, rejection)
    raise Rejected(
        f"The model gave no title in two tries ({rejection}). Try `retitle` later, or another model."
    )
