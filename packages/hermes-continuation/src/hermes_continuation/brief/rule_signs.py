"""The signs that a sentence is a rule, each with its weight. They are matched against lower-case text."""

from typing import NamedTuple


class Sign(NamedTuple):
    weight: float
    english: tuple[str, ...]  # each starts at a word's edge
    other: tuple[str, ...] = ()  # Chinese, and a little Japanese


# What may come before the verb of an order.
_LEAD = (
    r"^(?:\d+[.)])?\W*(?:(?:oh|and|also|but|so|ok|okay|btw|by the way|just|please|pls|kindly|fyi|ps|note"
    r"|finally|lastly|then|first|(?:one|another) (?:more |last |other )?(?:thing|note|request))\b\W*){0,4}"
)
_CLAUSE = rf"(?:{_LEAD}|[,;:—–] (?:and |but |so |please |just ){{0,3}}|\b(?:and|but|please) )"
# Verbs that tend to say how to work, and verbs that tend to ask for one thing.
_HABITS = "|".join(
    """use keep stick prefer leave ask check confirm double-check verify reply respond answer format put
    include end start begin finish close call address refer sign limit skip cite state label mark prefix wrap
    spell quote round convert express present treat assume wait flag warn mention omit exclude speak talk be
    stay hold follow lead cap number sort bold default favou?r go back log save store name tag cc attach
    refrain steer drop lose cut ignore route work pin return output structure phrase translate pick choose
    spare lean err aim""".split()
)
_TASKS = "write|give|show|list|run|tell|let|send|add|make|create|get|provide|explain|summari[sz]e|update|take"
_CONDITION = "before|after|when(?:ever)?|if|once|for|in|on|every|each|any ?time|until|unless|while|at|as"

LASTING = Sign(
    3.0,
    (
        r"from (?:now|here|this point)(?: on| forward)|(?:going|moving) forward|henceforth"
        r"|in (?:the )?future,",
        r"for the (?:rest|remainder|duration) of|throughout (?:this|our|the)|at all times|by default",
        r"(?:for|in|during) (?:this|our) (?:whole |entire )?(?:session|conversation|chat|project|repo)",
        r"(?:a|the) habit of|(?:bear|keep) (?:that|this|it) in mind|as standard|standing (?:order|request)",
        r"under (?:no|any) circumstance|no matter what|no exceptions|(?:until|unless) (?:i |we |further)",
        r"(?:ground|house|standing|hard|golden|new|one|as a) rule|(?:rule|important|reminder|constraint)s?:",
    ),
    (
        r"[从從](?:现在|現在|今)|(?:^|[，,])(?:以[后後](?!端|台)|今[后後]|往[后後])|(?:之[后後]|接下[来來])(?:都|的|所有|每)",
        r"一律|永[远遠]|[务務]必|[记記]住|切[记記]|これから[はの]|必ず|常に",
    ),
)
ORDER = Sign(
    3.0,
    (
        rf"{_CLAUSE}(?:do not|don['’]?t)(?! (?:know|think|worry|you|get me|remember|have|see|understand"
        r"|mind))",
        rf"{_CLAUSE}(?:never(?! (?:mind|seen|heard|been|had|thought|knew))|always(?! (?:the|a|been))"
        r"|avoid)\b",
        rf"{_CLAUSE}(?:stop \w+ing|no more|make sure|be sure|ensure|remember (?:to|that)|(?:keep"
        r"|bear) in mind)",
        rf"{_CLAUSE}(?:only (?:ever )?(?:{_HABITS}|{_TASKS}|edit|touch|change|suggest)|(?:stay|keep) (?:out"
        r"|away))\b",
        rf"{_LEAD}no (?!problem|idea|worries|thanks|need|way|i\b|it\b"
        rf"|that\b)\w+(?: \w+){{0,4}}(?:, please)?[.!]?$",
    ),
    (
        r"(?:^|[，,；;：]|[请請也都万萬你先就])(?:不要|[别別](?![人的处處])|不准|不[许許]|不得(?!不)|不可以|勿)",
        r"[别別](?:碰|[动動]|改|[删刪]|用|提|[给給])|禁止|[严嚴]禁|ないで(?:ください|下さい|ね|。|$)",
    ),
)
WISH_OR_BAN = Sign(
    3.0,
    (
        r"i(?:['’]d| would)? (?:\w+ly |much |always )?(?:prefer|rather)|my preference|works? (?:best"
        r"|better) for me",
        r"i(?:['’]d| would)? (?:want|need|expect|like|appreciate) (?:you to|it if|all|every|each)\b"
        r"|call me\b",
        r"(?:i|we) (?:do not|don['’]t|never) (?:ever )?(?:want|allow)|i (?:hate|dislike|can['’]t stand)",
        r"it(?:['’]d| would) (?:be (?:\w+ ){1,2}|help (?:\w+ ){0,2})if|i(?:['’]m| am) more of an? |rules out",
        r"i(?:['’]m| am) (?:allergic|vegan|vegetarian|colou?r.?blind)",
        r"off.limits|hands off|out of (?:the question|bounds)|off the table|a no-go|forbidden|prohibited"
        r"|banned",
        r"not (?:allowed|permitted|to be)|must (?:not|never|always|stay|remain)|mustn['’]t|should (?:never"
        r"|always)",
        r"leave \S+(?: \S+){0,4} (?:alone|as is|untouched)|you (?:must|may not|are not to|may only)",
    ),
    (
        r"我(?:比[较較]|更)(?:喜[欢歡]|[习習][惯慣])|我偏好|我不(?:想|喜[欢歡])|我希望你|[优優]先[选選用考]|叫我",
    ),
)
HABIT = Sign(
    2.0,
    (rf"(?:{_LEAD}|[,;] so (?:please |just )?)(?:{_HABITS})\b(?! (?:you|is|are|was|of|about|on|ahead)\b)",),
    (r"^(?:[请請](?![问問])|麻[烦煩]|[记記]得|(?:只|都|统一|統一)?用)",),
)
TASK = Sign(1.0, (rf"{_LEAD}(?:{_TASKS})\b",))
CONDITIONAL_ORDER = Sign(
    2.5,
    (rf"{_LEAD}(?:{_CONDITION})\b[^,]{{3,120}}, (?:please |first |just |always )*(?:{_HABITS}|{_TASKS})\b",),
)
OCCASION = Sign(
    2.0,
    (
        r"whenever|(?:every|each|any) ?time|(?:when|before|after|if) you|(?:before|after) (?:every|each|any)",
        r"without (?:my|asking|checking|telling)|(?:ask|with|tell|past|by) me (?:first|before)",
        rf"{_LEAD}(?:nothing|no one|nobody)\b.{{0,80}}\b(?:until|unless|without|before)\b",
    ),
    (
        r"每(?:次|[当當])|之前(?:先|要|必|都)|前[，,]?(?:先|都要|一定|[请請]先)|[时時]候?[，,]?(?:先|都|要|[请請])",
    ),
)
UNIVERSAL = Sign(
    1.0,
    (
        r"(?:always|never|must|every|each|only|nothing)\b",
        rf"{_LEAD}(?:all|any|anything|each|no|nothing|nobody)\b",
    ),
    (r"必[须須]|一定要|都(?:要|[帮幫给給用按照])|只能|所有|每[个個条條]",),
)
OBLIGATION = Sign(
    1.0,
    (
        r"(?:should|needs? to|ha(?:s|ve) to|(?:is|are) to|requires?|i (?:like|want|need)|please"
        r"|gets? \w+ed)\b",
    ),
    (r"不能|需要先|ください",),
)
FORM_OR_CONSENT = Sign(
    1.5,
    (
        r"answers|(?:your|every|each|any) (?:answer|message|output|suggestion)|responses?\b|repl(?:y|ies)\b",
        r"format|bullet|heading|json|yaml|markdown|emoji|spelling|tone\b|(?:lower|upper|sentence"
        r"|title) ?case",
        r"metric\b|imperial|celsius|fahrenheit|iso\b|utc\b|yyyy|units\b|plain text|concise|jargon",
        r"(?:\d+|one|two|three|five) (?:words|sentences?|lines|paragraphs?)",
        r"in (?:english|chinese|spanish|french|german|japanese)|approv|signs?.?off|permission|go-ahead",
    ),
    (
        r"回答|回[复覆]|格式|[简簡繁][体體]|表格|列表|[条條]列|表情|字以[内內]|[单單]位|同意|批准|[确確][认認]",
    ),
)
CORRECTION = Sign(
    2.0,
    (
        r"^(?:no|nope|wrong|actually|wait|correction)[,.:!—]|i (?:meant|said|told you)|instead of"
        r"|rather than",
        r"that['’]s (?:wrong|not what)|\w+, not (?!sure|really|yet|bad)",
    ),
    (r"不[对對][，,]|我是[说說]|我的意思是|改(?:用|成)|而不是",),
)
QUESTION = Sign(-2.0, (r"\w\W*\?$",), (r"[？吗嗎呢]。?$",))
POLITE_ORDER = Sign(
    2.0,
    (rf"{_LEAD}(?:can|could|would) you (?:please )?(?:always|never|keep|stop|avoid|not|only|make)\b",),
    (r"(?:好|行|可以)[吗嗎]？?$",),
)
HESITATION = Sign(
    -2.0, (r"(?:uh|um|erm|you know|i mean|i think|i guess)\b",), (r"就是[说說]|我[觉覺]得|[呃嗯啊]",)
)
STORY = Sign(
    -1.5,
    (r"(?:i|we|they|he|she|it)(?:['’]ve| have| had| has| was)? (?:always|never) \w+(?:ed|en|ht|ard)\b",),
    (r"[他她][们們]",),
)

PERSONAL = Sign(0.5, (r"(?:me|my|mine|your|yourself)\b",), (r"[给給跟问問告诉訴]我|我的|你",))
# It goes on from the sentence before, or tells of something, where a rule stands by itself.
RUNNING_ON = Sign(
    -0.75,
    (
        r"^(?:so|and|but|or|because|'cause|yeah|yes|well|okay|right|which|that|this|it|they|he|she"
        r"|there)\b(?!,? please)",
        r"(?:was|were|had|did)\b|(?P<stammer>\w+) (?P=stammer)\b",
    ),
    (r"^(?:所以|因[为為]|但是|然[后後]|那[么麼]|[这這]|它|其[实實])|我[们們]",),
)

SIGNS = (
    *(LASTING, ORDER, WISH_OR_BAN, HABIT, TASK, CONDITIONAL_ORDER, OCCASION, UNIVERSAL, OBLIGATION),
    *(FORM_OR_CONSENT, CORRECTION, QUESTION, POLITE_ORDER, HESITATION, STORY, PERSONAL, RUNNING_ON),
)
