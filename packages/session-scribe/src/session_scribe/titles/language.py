"""Whether a title is in the language that it should be in."""

import re
import unicodedata
from collections import Counter

from hermes_common.patterns import lazy

from .words import stem

# Short words that give a language away. Those that two of these languages share are listed under both.
_MARKERS = {
    "english": "the and of for with to in on how what why is are my from about you it that this",
    "spanish": "de del la el los las y en para con por una un cómo qué sobre es mi que",
    "portuguese": "de do da dos das e em para com uma um como sobre não que meu na",
    "french": "de du des la le les et en pour avec une un sur comment est je que au aux",
    "italian": "di del della delle la il le e per con una un come che sul gli",
    "german": "der die das und für mit von ein eine im zum zur bei wie ist ich nicht den des am",
    "dutch": "de het en voor met van een hoe ik niet op",
}
_SCRIPTS = {
    "CJK": "chinese zh 中文 简体中文 繁體中文 mandarin cantonese",
    "KANA": "japanese ja 日本語",
    "HANGUL": "korean ko 한국어",
    "CYRILLIC": "russian ru ukrainian uk bulgarian русский",
    "ARABIC": "arabic ar persian fa",
    "GREEK": "greek el",
    "HEBREW": "hebrew he",
    "THAI": "thai th",
    "DEVANAGARI": "hindi hi",
}
_OTHER_NAMES = {
    **{"en": "english", "es": "spanish", "español": "spanish", "pt": "portuguese", "português": "portuguese"},
    **{"fr": "french", "français": "french", "it": "italian", "italiano": "italian", "de": "german"},
    **{"deutsch": "german", "nl": "dutch"},
}
_FOREIGN_ENDING = lazy(r"(?:[aoi]|[ao]s|ci[oó]n|ciones|zione|ung|ungen|keit|eur|eux|ste)$")
_ENGLISH_ENDING = lazy(r"(?:ing|ness|ship|ly|ed|ght|ew|ow|ps|cks?|ty|ry|ea[rs]|[a-z]tment|nner|ice)$")


def is_wrong_language(title: str, user_text: str, context: str, pinned: str = "") -> bool:
    """`user_text` sets the language, unless one is `pinned`. Names taken from `context` are always fine."""
    script, language = _named(pinned) if pinned else (_script(user_text), _latin_language(user_text))
    own = _scripts(title)
    if not script or not own:
        return False
    if script != "LATIN":
        if script == "CJK" and own["KANA"]:
            return True
        if own[script] or (script == "KANA" and own["CJK"]):
            return False
        # "Docker Compose" is a fair title for a Chinese chat about it.
        return bool(pinned) or _borrowed(title, user_text) < 1
    if _script(title) != "LATIN":
        return bool(pinned) or not all(word in context.casefold() for word in _words(title))
    if pinned and language != "english" and _borrowed(title, context) > 0.6:
        return _latin_language(user_text) == "english" and _looks_like(title, language) == "english"
    return bool(language) and _looks_like(title, language, "" if pinned else context) not in ("", language)


def _looks_like(title: str, expected: str, context: str = "") -> str:
    """A language, "other" for one that isn't English, or "" when the title gives no sign."""
    known = set(map(_unaccented, _words(context)))
    # "LA" and the "E" of "E-bike" are no Spanish or Italian.
    plain = re.sub(r"\b[A-Z]{2,}\b|\b\w-", " ", title) if not title.isupper() else title
    words = [word for word in _words(plain) if _unaccented(word) not in known]
    votes = _votes(words)
    if votes:
        return expected if votes[expected] == max(votes.values()) else votes.most_common(1)[0][0]
    long = [word for word in words if len(word) > 3]
    foreign = sum(not word.isascii() or bool(_FOREIGN_ENDING.search(word)) for word in long)
    english = any(_ENGLISH_ENDING.search(word) for word in long)
    if expected == "english":
        unrelated = _borrowed(title, context) < 0.5
        accented = any(not word.isascii() for word in words)
        return "other" if not english and ((unrelated and foreign >= 2) or (accented and unrelated)) else ""
    return "english" if english and not foreign else ""


def _named(name: str) -> tuple[str, str]:
    words = _words(name)
    for script, names in _SCRIPTS.items():
        if set(words) & set(names.split()):
            return script, ""
    language = next((n for word in words if (n := _OTHER_NAMES.get(word, word)) in _MARKERS), "")
    return ("LATIN" if language else ""), language


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.casefold())


def _unaccented(word: str) -> str:
    return unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()


def _votes(words: list[str]) -> Counter[str]:
    counts = Counter(words)
    return +Counter({name: sum(counts[m] for m in markers.split()) for name, markers in _MARKERS.items()})


def _latin_language(text: str) -> str:
    votes = _votes(_words(text))
    return votes.most_common(1)[0][0] if votes else "english" if text.isascii() else ""


def _borrowed(title: str, context: str) -> float:
    """The share of the title's longer words that the conversation uses too."""
    known = {stem(word)[:6] for word in re.findall(r"[a-zÀ-ɏ]+", context.casefold())}
    words = [word for word in _words(title) if len(word) > 3] or _words(title)
    return sum(stem(word)[:6] in known for word in words) / len(words)


def _scripts(text: str) -> Counter[str]:
    found: Counter[str] = Counter()
    for letter, times in Counter(text).items():
        if letter.isalpha():
            name = unicodedata.name(letter, "").split(" ")[0]
            found["KANA" if name.startswith(("HIRAGANA", "KATAKANA")) else name] += times
    return found


def _script(text: str) -> str:
    """Other scripts weigh more, since their speakers paste code and use English names."""
    found = _scripts(text)
    if found["KANA"] * 10 > found["CJK"]:
        found["KANA"] += found.pop("CJK", 0)
    return max(+found, key=lambda name: found[name] * (1 if name == "LATIN" else 5), default="")
