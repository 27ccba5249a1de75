"""What the user is trying to get done."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from hermes_common.languages.stems import subject_words
from hermes_common.languages.talk import is_small_talk, past_greeting

from ..evidence.record import SessionRecord

# Said outright, at the start of a sentence or clause.
_TURN = re.compile(
    r"(?:^|[.!?,;] )(?:(?:ok|okay|actually|wait|no|so|hmm),? )*(?:"
    r"(?:forget|scrap|scratch|drop|never ?mind|stop(?: working on)?|leave|park)(?: about)?"
    r"(?: (?:that|it|this|all that))?(?: for now)?(?:[.,;:!]| -| —|$)|forget (?:about )?the [\w ]{1,30}[.,;]"
    r"|change of (?:plans?|direction)|(?:new|next|different) (?:task|plan|goal|topic|priority)[.,:]"
    r"|instead,? \w"
    r"|(?:let['’]s|we['’]ll|time to) (?:switch|move on|pivot)|switch(?:ing)? (?:gears|topics)"
    r"|(?:put|set) (?:that|this) aside|the (?:real |actual |new )?goal (?:now )?is"
    r"|what i (?:really|actually) (?:want|need)|actually,? (?:let['’]s|i need|i want))"
)
_TURN_IN_CHINESE = re.compile(
    r"(?:^|[，。！那])算了|[换換]一?[个個](?:[话話][题題]|方向|任[务務])|先不(?:管|做|弄)|^新的?(?:任[务務]|目[标標])"
    r"|改[变變](?:方向|[计計][划劃])"
)
_TASK = re.compile(
    r"(?:^|[.!] )(?:now,? |next,? |ok,? |please |can you |could you )*(?:help|i need|i want|we need|let['’]s"
    r"|fix"
    r"|build|write|create|implement|migrate|set up|plan|draft|design|restore|refactor|debug|investigate|make"
    r"|add)\b|[帮幫]我|我[想要]"
)
_CLOSES = re.compile(r"\b(?:that|this|it)(?:['’]s| is) (?:all )?(?:done|finished|sorted|fixed)\b")
_FOLLOW_UPS = 3
_LOOK_AHEAD = 12


class Request(NamedTuple):
    text: str
    led_to_edits: bool = False


def goals_of(record: SessionRecord, inherited: str = "") -> list[str]:
    editing = record.editing_messages
    requests: list[Request] = []
    for message in record.conversation.messages:
        if message.kind in ("person", "task"):
            requests.append(Request(message.text or message.skill))
        if requests and message.id in editing:
            requests[-1] = Request(requests[-1].text, led_to_edits=True)
    return goals(requests, inherited)


def goals(requests: Sequence[Request], inherited: str = "") -> list[str]:
    """Each goal in turn; the last is the current one. `inherited` is the goal of a received handoff."""
    real = [request for request in requests if request.text and not is_small_talk(request.text)]
    words = cache(lambda i: subject_words(real[i].text[:1500]))
    found = [inherited] if inherited else []
    subject, provisional = subject_words(inherited), False
    for i, request in enumerate(real):
        opening = request.text[:200].lower()
        turn = _TURN.search(opening) or (None if opening.isascii() else _TURN_IN_CHINESE.search(opening))
        if (
            turn and len(subject_words(request.text[turn.end() : 600])) < 2
        ):  # "Forget that." The goal is next.
            subject, provisional = set(), True
            continue
        is_task = bool(_TASK.search(opening[:120]))
        unrelated = is_task and not subject & words(i)
        later = range(i + 1, min(i + 1 + _LOOK_AHEAD, len(real))) if unrelated else ()
        taken_up = sum(bool(words(j) & words(i)) and not words(j) & subject for j in later) >= _FOLLOW_UPS
        moved_on = unrelated and (provisional or _CLOSES.search(opening) or (inherited and i == 0))
        began_work = provisional and (request.led_to_edits or not subject)
        if not found or turn or taken_up or moved_on or began_work:
            found.append(past_greeting(request.text))
            subject = words(i)
            # A question or a remark stands as the goal only until the work begins.
            slight = len(subject) < 4 or re.search(r"[?？]", request.text)
            provisional = bool(slight) and not (is_task or request.led_to_edits)
    return found
