"""From a model's reply to a title, and telling a title from junk."""

import json
import re

from hermes_common.llm import final_text
from hermes_common.patterns import lazy
from hermes_common.redact import MASK, scrub
from hermes_common.talk import is_small_talk
from hermes_common.text import columns, one_line

MAX_LENGTH = 100  # Hermes' own limit
GREETING = "names only a greeting"

_MOST_WORDS = 14
_LIST_COLUMNS = 60  # past this, a subtitle is dropped
_REPLY_CHARS = 20_000
_LABEL = lazy(
    r"(?i)^(?:sure\W+|ok(?:ay)?\W+|certainly\W+)?(?:here(?:'s| is) )?(?:an? |the )?"
    r"(?:(?:conversation|session|chat|suggested|short|concise|good|new|final|possible),? )*"
    r"(?:title|(?:main )?subject|titel|título|titre|标题|標題|タイトル|제목)"
    r"(?: (?:for|of) (?:the|this) (?:conversation|chat)(?: above)?)?\**(?: ?[:：]| (?:is|could be"
    r"|would be)\b:?)\**\s*"
)
_PAIRS = ('""', "''", "“”", "‘’", "「」", "『』", "《》", "«»", "``", "**", "__")
_SCRAP = lazy(
    r"""^\s*(?:[{}<]|\[\s*[{"\]]|\[\s*(?:#\d+)?$|```|"?title"?\s*[:：])|```|</?think|<\||"\s*:\s*["{\[]"""
    r"|^(?:untitled|title|none|null|n/a|json|text|no title|(?:new |untitled |the |a )?(?:chat|conversation"
    r"|session))"
    r"(?: title)?(?: #\d+)?$",
    re.IGNORECASE,
)
_REFUSAL = lazy(
    r"(?i)^(?:(?:i(?:['’]m| am) )?(?:sorry|afraid)\b[,.]?(?: but| i\b)|i apologi[sz]e|as an ai|unfortunately"
    r"|i(?:['’]m| am) (?:unable|not able|an ai|sorry)|i (?:can['’]?t|cannot|can not|won['’]t|do not"
    r"|don['’]t)\b"
    r"|(?:unable to|cannot|can['’]t|no) (?:open|access|browse|view|follow|generate|create|provide|help"
    r"|assist)"
    r"(?: (?:to|with|the|this|that|a|external|web|provided|your))* "
    r"(?:titles?|links?|urls?|internet|web|that|request|content)(?: provided)?$"
    r"|please (?:provide|share|paste|clarify|tell)|(?:there is )?no conversation"
    r"|很?抱歉|对不起|對不起|我(?:无法|無法|不能)|[无無]法(?:[访訪][问問]|打[开開]|生成)(?:[该該此这這]|[链鏈连連]|[标標][题題])"
    r"|作[为為]一?[个個]?(?:AI|人工)|申し訳|すみません|lo siento|no puedo)"
)
_ANSWER = lazy(
    r"(?i)^(?:(?:sure|certainly|of course|okay|ok|yes|no|hello|hi|well|great|thanks)[,!.] |here(?:['’]s| is"
    r"| are)\b"
    r"|i(?:['’](?:ll|d|ve|m)| will| would| have| think| need| can| am)\b|let me\b|you (?:can|should|need)\b"
    r"|the (?:user|conversation|assistant) (?:is|was|asks|asked|wants|discuss|revolves)|(?:user|assistant):"
    r"|this (?:conversation|is (?:an?|the))\b|that['’]s an? \w+ (?:question|idea)|based on (?:the|your) "
    r"|(?:how|what) (?:can|may) i (?:help|assist|do for)|what would you like"
    r"|好的[，,！]|[当當]然[，,可]|我(?:[来來]|[会會])[帮幫为為]|はい、)"
)
# The title named within a sentence: `A good title would be "Router setup"`.
_OFFERED = lazy(r'(?i)\btitle\b[^"“\n]{0,60}(?:\bis|\bbe|:):? \**["“]([^"”\n]{3,100})["”]')
# Our instruction repeated, a lead-in with nothing after it, or a question put to the user.
_ECHO = lazy(r"(?i)conversation above|(?:3|three) to (?:7|seven) word|[:：]$|\byour?\b.*\?$")
_GREETING_WORDS = lazy(
    r"(?i)\b(?:friendly|casual|simple|initial|brief|quick|general|warm|english|user|greetings?|exchanged?|"
    r"introductions?|opening|conversation|chat|assistance|offer(?:ing|ed)?|of|an|small talk|check-in)\b"
    r"|友好|简单|簡單|英文|初次|日常|的|[问問]候|打招呼|寒暄|挨拶|#\d+$"
)


def clean(reply: str) -> str:
    """What the model meant as the title, without reasoning, fences, JSON, labels, quotes or secrets."""
    text = final_text(reply[-_REPLY_CHARS:])
    if field := re.search(r'(?i)"title"\s*:\s*("(?:[^"\\]|\\.){0,400}")', text):
        try:
            text = json.loads(field[1], strict=False)
        except ValueError:
            text = field[1]
    elif offered := _OFFERED.search(text[-2000:]):
        text = offered[1]
    elif re.match(r"(?i)\W*(?:thinking|thought|reasoning|analysis)(?: process)?\W*:", text):  # with no tags
        text = next((line for line in reversed(text.splitlines()) if _LABEL.match(line.strip("* "))), "")
    text = re.sub(r"(?i)</?(?:title|h1)>", "", scrub(text)).replace(MASK, " ")
    lines = [line for line in (_unwrapped(one_line(line)) for line in text.splitlines()) if line] or [""]
    # After a lead-in comes the title, unless it is a list of single words.
    title = (
        lines[1]
        if lines[0].endswith((":", "：")) and lines[1:] and not _is_word_list(lines[1:])
        else lines[0]
    )
    main = re.split(r": | [-–—] ", title)[0]
    return main if columns(title) > _LIST_COLUMNS and len(main.split()) >= 3 else title


def _is_word_list(lines: list[str]) -> bool:
    return len(lines) > 2 and lines[0].isascii() and " " not in lines[0]


def _unwrapped(text: str) -> str:
    for _ in range(8):
        before = text
        text = _LABEL.sub("", re.sub(r"^(?:#{1,6} |[-*•] |1\. )", "", text)).strip().rstrip(".。 ")
        for pair in _PAIRS:
            inner = text[1:-1]
            if len(text) > 1 and text[0] + text[-1] == pair and pair[1] not in inner.strip(pair[1]):
                text = inner.strip()
        text = re.sub(r"\*\*|`(?!``)", "", text) if "```" not in text else text
        if text == before:
            break
    return text


def junk(title: str) -> str:
    """Why this is no title for any conversation, or "" if it could be one."""
    if sum(character.isalnum() for character in title) < 2 or _SCRAP.search(title):
        return "a scrap, not a title"
    if _REFUSAL.match(title):
        return "a refusal"
    if _ANSWER.match(title) or _ECHO.search(title):
        return "an answer, not a title"
    if len(title) > MAX_LENGTH or columns(title) > 100 or len(title.split()) > _MOST_WORDS:
        return "too long"
    if re.search(r"[a-z]{3}[.!] [A-Z]\w* \w+ \w|。.", title):
        return "an answer, not a title"
    rest = _GREETING_WORDS.sub(" ", title)
    greets = re.search(
        r"(?i)\b(?:greet|hello|hi\b|hey\b|good morning|small talk)|[问問]候|招呼|你好|挨拶|こんにち", title
    )
    return GREETING if greets and is_small_talk(rest) else ""
