"""What the user is trying to get done."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hermes_common.talk import is_small_talk, past_greeting

from .vocabulary import subject_words

_TURN = (
    r"(?i)\b(?:forget (?:about )?(?:that|it|the|all)|never ?mind|scrap (?:that|it|the)|scratch that"
    r"|drop (?:that|it)\b"
    r"|change of (?:plans?|direction)|new (?:task|plan|goal|topic|priority)|different (?:task|topic|question)"
    r"|(?:let['’]s|we['’]ll|time to) (?:switch|move on|pivot)|switch(?:ing)? (?:gears|topics)|(?:put"
    r"|set) (?:that|this) aside"
    r"|the (?:real |actual )?goal (?:now )?is|what i (?:really|actually) (?:want|need)"
    r"|^actually,? (?:let['’]s|i need|i want))"
    r"|算了|[换換](?:个|個|一[个個])(?:[话話][题題]|方向|任[务務])|先不(?:管|做|弄)|新的?(?:任[务務]|目[标標])|改[变變]?(?:方向|[计計][划劃])"
)
_TASK = (
    r"(?i)^(?:now,? |next,? |ok,? |please |can you |could you )*(?:help|i need|i want|we need|let['’]s|fix"
    r"|build|write|"
    r"create|implement|migrate|set up|plan|draft|design|restore|refactor|debug|investigate|make|add)\b"
    r"|[帮幫]我|我[想要]"
)
_FOLLOW_UPS = 3
_LOOK_AHEAD = 12


class Request(NamedTuple):
    text: str
    led_to_edits: bool = False


def goals(requests: Sequence[Request], inherited: str = "") -> list[str]:
    """Each goal in turn; the last is the current one. `inherited` is the goal of a received handoff."""
    real = [request for request in requests if request.text and not is_small_talk(request.text)]
    words = [subject_words(request.text[:1500]) for request in real]
    found = [inherited] if inherited else []
    subject, only_asked = subject_words(inherited), False
    for i, request in enumerate(real):
        text = past_greeting(request.text)
        turn = re.search(_TURN, text[:200])
        if turn and len(subject_words(text[turn.end() : 600])) < 2:  # "Forget that." The goal comes next.
            subject, only_asked = set(), True
            continue
        unrelated = not subject & words[i] and bool(re.search(_TASK, text[:80]))
        later = words[i + 1 : i + 1 + _LOOK_AHEAD]
        taken_up = unrelated and sum(bool(w & words[i]) and not w & subject for w in later) >= _FOLLOW_UPS
        began_work = only_asked and (request.led_to_edits or unrelated or not subject)
        if not found or turn or taken_up or began_work:
            found.append(text)
            subject = words[i]
            only_asked = (
                bool(re.search(r"[?？]", text)) and not request.led_to_edits and not re.search(_TASK, text)
            )
    return found
