"""Finding what the user said that still binds: prohibitions, preferences, procedures, formats, corrections.

Each sentence is scored by the signs that it carries. The score only orders sentences when they can't
all be kept, so a weak sign costs a little room and a missed one loses a rule.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from hermes_common.talk import is_small_talk, sentences, without_code

LIKELY = 3.0  # listed as a rule
POSSIBLE = 1.0  # kept ahead of other words when room is short

_LONGEST = 400
_LEAD = (
    r"^(?:[-*•]|\d+[.)])?\W*(?:(?:oh|and|also|but|so|ok|okay|btw|by the way|just|please|pls|kindly|fyi|ps|"
    r"(?:one|another) (?:more |last |other )?(?:thing|note|request)|note|finally|lastly|then|first)\b\W*)*"
)
_HABITS = (
    "use|keep|stick|prefer|leave|ask|check|confirm|double-check|verify|reply|respond|answer|format|put|include|"
    "end|start|begin|finish|close|call|address|refer|sign|limit|skip|cite|state|label|mark|prefix|wrap|spell|"
    "quote|round|convert|express|present|treat|assume|wait|flag|warn|mention|omit|exclude|speak|talk|be|stay|"
    "hold|follow|lead|cap|number|sort|bold|default|favou?r|go with|back up|log|save|store|name|tag|cc|attach|"
    "refrain|steer|drop|lose|cut|ignore|route|work|pin|return|output|structure|phrase|translate"
)
_TASKS = (
    "write|give|show|list|run|tell|let me know|send|add|make|create|get|provide|explain|summari[sz]e|update"
)
_CONDITION = (
    r"(?:before|after|when(?:ever)?|if|once|for|in|on|every|each|any ?time|until|unless|while|at|as)\b"
)

# Each sign, with its weight.
_SIGNS = (
    (
        3.0,
        r"\b(?:from (?:now|here|this point)(?: on| forward)|going forward|moving forward|henceforth"
        r"|in (?:the )?future,"
        r"|for the (?:rest|remainder|duration) of|at all times|under (?:no|any) circumstances?|no matter what"
        r"|(?:until|unless) (?:i|we) |until further|throughout (?:this|our|the)|by default|no exceptions"
        r"|(?:for|in|during) (?:this|our) (?:whole |entire )?(?:session|conversation|chat|project|repo)"
        r"|(?:ground|house|standing|hard|golden|new|one) rules?|as a rule|(?:rule|important|reminder"
        r"|constraint)s?:)"
        r"|[从從](?:现在|現在|今)|(?:^|[，,])(?:以[后後]|今[后後]|往[后後])|之[后後](?:都|的|所有|每)|接下[来來](?:都|的|所有)|一律|永[远遠]"
        r"|[务務]必|[记記]住|切[记記]|今後|これから(?:は|の)|必ず|常に",
    ),
    (
        3.0,
        rf"(?:{_LEAD}|[,;:—–] (?:and |but |so |please |just )*|\b(?:and|but|please) )"
        r"(?:do not|don['’]?t(?! (?:know|think|worry|you|get me|remember|have|see|understand|really|mind))"
        r"|never(?! mind)|always|avoid|stop \w+ing|no more|only (?:ever )?(?:use|run|edit|touch|change|send|"
        r"answer|reply|suggest|recommend)|make sure|be sure|ensure|remember (?:to|that)|keep in mind"
        r"|bear in mind)\b"
        r"|(?:^|[，,；;：]|[请請也都万萬对對])(?:不要|别|別|不准|不[许許]|不得|勿)|禁止|[严嚴]禁|ないで(?:ください|下さい|ね|。|$)",
    ),
    (
        3.0,
        r"\b(?:i(?:['’]d| would)? (?:\w+ly |much |always )?(?:prefer|rather)|my preference|i (?:want|need"
        r"|expect) you to"
        r"|i['’]d (?:like|appreciate) (?:you|it if|all|every)|(?:i|we) (?:do not|don['’]t|never) (?:want"
        r"|allow)"
        r"|i (?:hate|dislike|can['’]t stand)|works? (?:best|better) for me|i(?:['’]m| am) (?:allergic|vegan|"
        r"vegetarian|colou?r.?blind)|off.limits|hands off|(?:not|n['’]t) (?:allowed|permitted|to be)"
        r"|forbidden|prohibited"
        r"|must (?:not|never|always|stay|remain)|mustn['’]t|(?:should|shall) (?:never|always)"
        r"|leave \S+(?: \S+){0,4} (?:alone|"
        r"as is|untouched)|you (?:must|may not|are not to|may only))\b|我(?:比[较較]|更)(?:喜[欢歡]"
        r"|[习習][惯慣])|我偏好|我不(?:想|喜[欢歡])|我希望你",
    ),
    (
        2.0,
        rf"{_LEAD}(?:{_HABITS})\b(?! (?:you|is|are|was|of|about)\b)|^(?:[请請]|麻[烦煩]|[记記]得)(?![问問])"
        r"|^(?:只|都|统一|統一)?用",
    ),
    (1.0, rf"{_LEAD}(?:{_TASKS})\b"),
    (
        2.5,
        rf"{_LEAD}{_CONDITION}[^,]{{3,120}}, (?:please |first |just |always |only )*(?:{_HABITS}|{_TASKS})\b",
    ),
    (
        1.5,
        r"\b(?:whenever|(?:every|each|any) ?time|(?:when|before|after|if) you|without (?:my|asking|checking"
        r"|telling)"
        r"|(?:ask|check with|tell) me (?:first|before))\b|每(?:次|[当當])|之前(?:先|要|必|都)|前[，,]?(?:先"
        r"|都要|一定|[请請]先)",
    ),
    (
        1.0,
        rf"\b(?:always|never|must|every|only)\b|{_LEAD}(?:all|any|each|no|nothing|nobody)\b|必[须須]|一定要|都要|只能|所有|每[个個条條]",
    ),
    (
        1.0,
        r"\b(?:should|needs? to|has to|have to|is to|are to|requires?|i (?:like|want|need)|please)\b|不能"
        r"|需要先|ください",
    ),
    (
        1.5,
        r"\b(?:answers|(?:your|every|each|any) (?:answer|message|output|suggestion)s?|responses?|repl(?:y"
        r"|ies)|format\w*|bullet\w*"
        r"|json|yaml|markdown|emojis?|metric|imperial|celsius|fahrenheit|iso|utc|units|spelling|tone|headings?|lowercase"
        r"|uppercase|plain text|(?:\d+|one|two|three|five) (?:words|sentences?|lines|paragraphs?)|concise"
        r"|jargon|approv\w+"
        r"|sign-?off|permission|go-ahead|in (?:english|chinese|spanish|french|german|japanese))\b"
        r"|回答|回[复覆]|格式|[简簡繁][体體]|表格|列表|[条條]列|表情|字以[内內]|[单單]位|同意|批准|[确確][认認]",
    ),
    (
        2.0,
        r"^(?:no|nope|wrong|actually|wait|correction)[,.:!—]|\b(?:i meant|i said|i told you"
        r"|that['’]s (?:wrong|not what)"
        r"|instead of|rather than)\b|, not (?!sure|really|yet|bad)|不[对對][，,]|我是[说說]|我的意思是"
        r"|改(?:用|成)|而不是",
    ),
    (-2.0, r"[?？]$|[吗嗎呢][。]?$"),
    (
        2.0,
        r"^(?:and |also,? )?(?:can|could|would|will) you (?:please )?(?:always|never|keep|stop|avoid|not"
        r"|only|stick)\b",
    ),
    (
        -2.0,
        r"\b(?:uh|um|erm|you know|i mean|i think|i guess|maybe)\b|就是[说說]|那[个個]|我[觉覺]得|[呃嗯啊]",
    ),
    (
        -1.5,
        r"\b(?:i|we|they|he|she|it)(?:['’]ve| have| had| has| was)? (?:always|never) \w+(?:ed|en|ht|ard)\b"
        r"|我[们們]|他[们們]",
    ),
)
_BOUNDARY = (
    r"(?i)(?:do not|don['’]?t|never|must not|without) (?:\w+ )?(?:touch|modify|edit|chang|delet|remov|alter"
    r"|renam|overwrit)"
    r"|leave .{1,80} (?:alone|as is|untouched)|off.limits|hands off|(?:不要|别|別|不准|不[许許]|勿"
    r"|禁止).{0,4}(?:[动動碰改删刪])"
)
# A sentence that was typed straight after another, with no full stop between.
_RUN_ON = (
    r"(?<=[a-z0-9,)\u3400-\u9fff]) (?=(?:Never|Always|Don['’]t|Do not|Please|From now|Going forward|When"
    r"|Before|"
    r"After|If|Use|Keep|Make sure|Remember|Also|Avoid|Only|Every|For the|I prefer|I['’]d)\b)"
    r"|(?<=[\u3400-\u9fff，,]) (?=[\u3400-\u9fff])"
)
_QUALIFIER = (
    r"(?i)(?:unless|except|only (?:for|in|if|when|until)|until|(?:that|this) (?:goes|applies|includes|means"
    r"|rule))\b|除非|除了|直到"
)
_DANGLING = r"(?i)\b(?:it|them|that|those|there|that one)\b\W*(?:\w+\W*){0,2}$|^\W*(?:so|therefore)\b|它"


@cache
def _signs() -> tuple[tuple[float, re.Pattern[str]], ...]:
    return tuple((weight, re.compile(pattern)) for weight, pattern in _SIGNS)


@lru_cache(maxsize=1024)
def score(sentence: str) -> float:
    text = sentence.lower()
    return sum(weight for weight, pattern in _signs() if pattern.search(text))


def is_boundary(rule: str) -> bool:
    """A rule about what to leave alone."""
    return re.search(_BOUNDARY, rule) is not None


def find_rules(message: str) -> Iterator[tuple[str, float]]:
    """Possible rules, verbatim and with the neighbouring sentence where that gives their scope."""
    parts = [piece for sentence in sentences(without_code(message)) for piece in re.split(_RUN_ON, sentence)]
    position = 0
    spans = []
    for part in parts:
        position = message.find(part, position)
        spans.append((position, position := position + len(part)))
    for i, part in enumerate(parts):
        start, end = spans[i]
        start = max(start, end - _LONGEST)
        # People add a rule as an afterthought, and keep it short.
        weight = (
            score(message[start:end]) + (1.0 if 0 < i == len(parts) - 1 else 0) - len(part[160:400]) / 160
        )
        if weight < POSSIBLE or is_small_talk(part) or part.startswith(">"):
            continue
        if i and len(part) < 80 and re.search(_DANGLING, part) and end - spans[i - 1][0] <= _LONGEST:
            start = spans[i - 1][0]
        if i + 1 < len(parts) and re.match(_QUALIFIER, parts[i + 1]) and spans[i + 1][1] - start <= _LONGEST:
            end = spans[i + 1][1]
        yield message[start:end], weight
