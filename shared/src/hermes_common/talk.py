"""Telling what a person asked for from their greetings, thanks and go-aheads."""

import re

from .patterns import lazy

CJK = r"\u3040-\u30ff\u3400-\u9fff"

_SMALL_TALK = frozenset(
    """hi hii hiya hello helo hallo hey heya yo sup howdy greetings good morning afternoon evening night
    day there hermes assistant bot boss friend buddy mate everyone all again how how's hows are is r u you
    your you're it it's its going doing today what what's whats up nice to meet see hope well fine i i'm im
    am me my a the and so oh ah um uh hmm mm well thanks thank thx ty cheers much very lot a ok okay k kk
    yes yeah yep yup sure no nope great cool perfect awesome excellent alright right got sounds looks lgtm
    please pls continue proceed go on ahead carry keep resume then now do that this next done bye goodbye
    later back here where we were left off pick from with can could would help need have got question
    quick something ask for test testing ping anyone who still just let's lets start ready
    hola buenos buenas dias días tardes noches gracias qué que tal cómo como estás estas bonjour bonsoir
    salut merci ça ca va guten tag morgen abend danke wie geht's gehts es dir ciao buongiorno grazie olá
    ola oi bom dia obrigado tudo bem namaste haan bolo kaise ho kya haal hai привет здравствуйте спасибо
    как дела 안녕 안녕하세요 감사합니다 مرحبا شكرا""".split()
)
_CJK_SMALL_TALK = lazy(
    "你好|您好|大家好|哈[喽囉啰]|嗨|在[吗嗎不]在?|早上好|早安|[下中]午好|午安|晚上好|晚安|[谢謝]{2}|感[谢謝]|多[谢謝]"
    "|好的|可以|[没沒][问問][题題]|[继繼][续續]|再[见見]|收到|明白|最近|怎[么麼][样樣]|[请請][问問]|[帮幫][个個]?忙"
    "|こんにち[はわ]|こんばん[はわ]|おはよう|はじめまして|初めまして|もしもし|(?:よろ|宜)しく|お願い|ありがとう"
    "|ございま(?:す|した)|(?:いた|致)?します|お?元気|です|はい|どうも|続けて|ください|[好嗯哦啊呀吧吗嗎呢了你我请請早かね]"
)
_WORD = lazy(r"[^\W_]+(?:'[a-z]+)?")
# A name says nothing of the subject; "my resume" does, though "resume" alone doesn't.
_INTRODUCTION = lazy(r"^(?:hi|hey|hello|thanks),? [a-z]+\W*$|\b(?:my name is|call me) \w+")
_OWN_THING = lazy(r"\bmy (?:resume|test|back|boss|bot|day|morning|evening|assistant)\b")
_SENTENCE_END = lazy(
    r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\b[DM]r\.)(?<!\bMrs\.)\s"
    r"|(?<=[。！？])(?![」』”）])|(?<=[^ -~][!?])|\n"
)


def is_small_talk(text: str) -> bool:
    """True for a message that names no subject: "hello", "thanks", "ok, carry on"."""
    if len(text) > 160 or _OWN_THING.search(text := text.casefold().replace("’", "'")):
        return False
    rest = _INTRODUCTION.sub(" ", text if text.isascii() else _CJK_SMALL_TALK.sub(" ", text))
    return all(
        word in _SMALL_TALK or word.rstrip(word[-1]) + word[-1] in _SMALL_TALK for word in _WORD.findall(rest)
    )


def sentences(text: str) -> list[str]:
    """Each is a verbatim part of `text`."""
    return [part.strip() for part in _SENTENCE_END.split(text) if part.strip()]


def without_code(text: str) -> str:
    """`text` with its fenced blocks left out."""
    return "\n".join(text.split("```")[::2])


def past_greeting(text: str) -> str:
    """`text` from its first clause with a subject: "Hi there! Fix the build" gives "Fix the build"."""
    start = 0
    for pause in re.finditer(r"[.!?,]\s+|[。！？，、\n]", text[:160]):
        if not is_small_talk(text[start : pause.end()]):
            break
        start = pause.end()
    return text[start:].strip() or text.strip()
