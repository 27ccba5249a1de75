"""A greeting that fits the gap and the hour."""

from hermes_common.clock import duration, local
from hermes_common.language import normalize

from .gap import Gap, Label

_BY_HOUR = {
    "hinglish": ("Shubh prabhat Boss! 🌅", "Namaste Boss! ☀️", "Shubh sandhya Boss! 🌆", "Namaste Boss! ✨"),
    "en": ("Good morning!", "Good afternoon!", "Good evening!", "Hello!"),
    "zh": ("早上好！", "下午好！", "晚上好！", "你好！"),
    "zh-hant": ("早安！", "午安！", "晚上好！", "你好！"),
}
_LINES = {
    "hinglish": {
        "first": "{hello} Pehli baar mil rahe hain?",
        "moments": "Haan Boss, aage badhein?",
        "minutes": "Wapas aaye ({gap} baad). Kya chal raha hai?",
        "continuous": "Welcome back ({gap} baad). Continue karein?",
        "broken": "Wapas aaye Boss! {gap} ka gap tha. Jahan chhoda tha, wahin se chalein?",
        "slept": "Wapas aaye Boss! 🌙 {gap} ka gap tha. Raat ko so gaye the kya?",
        "fresh": "{hello} {gap} pehle baat hui thi. Naya start karein?",
    },
    "en": {
        "first": "{hello} Nice to meet you.",
        "moments": "Shall we carry on?",
        "minutes": "Welcome back after {gap}. Shall we carry on?",
        "continuous": "Welcome back after {gap}. Shall we carry on?",
        "broken": "Welcome back! It has been {gap}. Pick up where we left off?",
        "slept": "{hello} It has been {gap}. I hope you slept well.",
        "fresh": "{hello} We last spoke {gap} ago. What shall we do now?",
    },
    "zh": {
        "first": "{hello}初次见面。",
        "moments": "我们继续吧？",
        "minutes": "欢迎回来，过了 {gap}。我们继续吧？",
        "continuous": "欢迎回来，过了 {gap}。我们继续吧？",
        "broken": "欢迎回来！已经过了 {gap}，要接着上次的做吗？",
        "slept": "{hello}已经过了 {gap}，昨晚睡得好吗？",
        "fresh": "{hello}上次聊天是 {gap}前，这次想做点什么？",
    },
    "zh-hant": {
        "first": "{hello}初次見面。",
        "moments": "我們繼續吧？",
        "minutes": "歡迎回來，過了 {gap}。我們繼續吧？",
        "continuous": "歡迎回來，過了 {gap}。我們繼續吧？",
        "broken": "歡迎回來！已經過了 {gap}，要接著上次的做嗎？",
        "slept": "{hello}已經過了 {gap}，昨晚睡得好嗎？",
        "fresh": "{hello}上次聊天是 {gap}前，這次想做點什麼？",
    },
}
_UNITS = {
    "hinglish": {"h": "ghante", "days": "din"},
    "zh": {"min": "分钟", "h": "小时", "days": "天"},
    "zh-hant": {"min": "分鐘", "h": "小時", "days": "天"},
}


def greeting_language(name: str) -> str:
    return name if name == "hinglish" else normalize(name)


def greeting(gap: Gap, label: Label, language: str) -> str:
    hour = local(gap.now, gap.zone).hour
    part = 0 if 5 <= hour < 12 else 1 if 12 <= hour < 17 else 2 if 17 <= hour < 23 else 3
    kind: str = label
    if not gap.last:
        kind = "first"
    elif label == "broken" and gap.spans_night:
        kind = "slept"
    elif label == "continuous" and gap.seconds < 3600:
        kind = "minutes" if gap.seconds >= 300 else "moments"
    number, unit = duration(gap.seconds).split()
    length = f"{number} {_UNITS.get(language, {}).get(unit, unit)}"
    return _LINES[language][kind].format(hello=_BY_HOUR[language][part], gap=length)
