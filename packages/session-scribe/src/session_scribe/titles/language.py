"""Whether a title is in the language that it should be in."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from hermes_common.languages.lists import Language, any_of, languages
from hermes_common.languages.stems import stem

_LATIN = "LATIN"
_HAN = "CJK"
_KANA = "KANA"
_ENGLISH = "English"
_NOT_ENGLISH = "other"

_CODE_LETTERS = 2
_LONG_WORD = 4
_STEM_LETTERS = 6
_MOSTLY_BORROWED = 0.6
_RELATED = 0.5  # the share of borrowed words from which a title is in the conversation's words
_FEWEST_FOREIGN_WORDS = 2
_HAN_PER_KANA = 10  # Japanese has fewer than this
_OTHER_SCRIPT_WEIGHT = 5


@dataclass(frozen=True)
class _Expected:
    script: str = ""
    language: str = ""  # known only for the Latin script


def is_wrong_language(title: str, user_text: str, context: str, pinned: str = "") -> bool:
    """`user_text` sets the language, unless one is `pinned`. Names taken from `context` are always fine."""
    expected = _named(pinned) if pinned else _Expected(_main_script(user_text), _latin_language(user_text))
    if not expected.script or not _scripts(title):
        return False
    if expected.script != _LATIN:
        return _is_wrong_script(title, expected.script, user_text, pinned=bool(pinned))
    if _main_script(title) != _LATIN:
        return bool(pinned) or not all(word in context.casefold() for word in _words(title))
    language = expected.language
    if pinned and language != _ENGLISH and _borrowed(title, context) > _MOSTLY_BORROWED:
        return _latin_language(user_text) == _ENGLISH and _looks_like(title, language) == _ENGLISH
    return bool(language) and _looks_like(title, language, "" if pinned else context) not in ("", language)


def _is_wrong_script(title: str, script: str, user_text: str, *, pinned: bool) -> bool:
    own = _scripts(title)
    if script == _HAN and own[_KANA]:
        return True
    if own[script] or (script == _KANA and own[_HAN]):
        return False
    # "Docker Compose" is a fair title for a Chinese chat about it.
    return pinned or _borrowed(title, user_text) < 1


def _looks_like(title: str, expected: str, context: str = "") -> str:
    """A language's name, `_NOT_ENGLISH`, or "" when the title gives no sign."""
    known = set(map(_unaccented, _words(context)))
    # "LA" and the "E" of "E-bike" are no Spanish or Italian.
    plain = title if title.isupper() else re.sub(r"\b[A-Z]{2,}\b|\b\w-", " ", title)
    words = [word for word in _words(plain) if _unaccented(word) not in known]
    if votes := _votes(words):
        return expected if votes[expected] == max(votes.values()) else _winner(votes)
    long = [word for word in words if len(word) >= _LONG_WORD]
    foreign = [word for word in long if not word.isascii() or _ending(english=False).search(word)]
    english = [word for word in long if _ending(english=True).search(word)]
    if expected != _ENGLISH:
        return _ENGLISH if english and not foreign else ""
    if english or _borrowed(title, context) >= _RELATED:
        return ""
    accented = any(not word.isascii() for word in words)
    return _NOT_ENGLISH if accented or len(foreign) >= _FEWEST_FOREIGN_WORDS else ""


def _named(name: str) -> _Expected:
    """A code counts only at the start, and after any full name: the "UK" of "en-UK" is a region."""
    words = _words(name)
    full_names = [word for word in words if len(word) > _CODE_LETTERS or not word.isascii()]
    for word in [*full_names, *words[:1]]:
        for language in _ranked():
            if word in _names(language):
                return _Expected(language.script, language.name if language.script == _LATIN else "")
    return _Expected()


def _names(language: Language) -> set[str]:
    return {language.name.casefold(), *language.other_names.split()}


def _ranked() -> list[Language]:
    return sorted(languages(), key=lambda language: language.rank)


@cache
def _ending(*, english: bool) -> re.Pattern[str]:
    """Of English, or of every other language."""

    def endings(language: Language) -> str:
        is_english = language.name == _ENGLISH
        return language.endings if is_english == english else ""

    return re.compile(any_of(endings) + "$")


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.casefold())


def _unaccented(word: str) -> str:
    return unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()


def _votes(words: Sequence[str]) -> Counter[str]:
    """How many markers each language has among the words, for those that have any."""
    counts = Counter(words)
    votes: Counter[str] = Counter()
    for language in _ranked():
        if found := sum(counts[marker] for marker in language.markers.split()):
            votes[language.name] = found
    return votes


def _winner(votes: Counter[str]) -> str:
    return max(votes, key=lambda name: votes[name])


def _latin_language(text: str) -> str:
    if votes := _votes(_words(text)):
        return _winner(votes)
    return _ENGLISH if text.isascii() else ""


def _borrowed(title: str, context: str) -> float:
    """The share of the title's longer words that the conversation uses too."""
    known = {stem(word)[:_STEM_LETTERS] for word in re.findall(r"[a-zÀ-ɏ]+", context.casefold())}
    words = [word for word in _words(title) if len(word) >= _LONG_WORD] or _words(title)
    return sum(stem(word)[:_STEM_LETTERS] in known for word in words) / len(words)


def _scripts(text: str) -> Counter[str]:
    """How many letters of each."""
    found: Counter[str] = Counter()
    for letter, times in Counter(text).items():
        if letter.isalpha():
            name = unicodedata.name(letter, "").partition(" ")[0]
            script = _KANA if name.startswith(("HIRAGANA", "KATAKANA")) else name
            found[script] += times
    return found


def _main_script(text: str) -> str:
    """Other scripts weigh more than Latin, since their speakers paste code and use English names."""
    found = _scripts(text)
    if found[_KANA] * _HAN_PER_KANA > found[_HAN]:
        found[_KANA] += found.pop(_HAN, 0)

    def weight(script: str) -> int:
        return found[script] if script == _LATIN else found[script] * _OTHER_SCRIPT_WEIGHT

    return max(found, key=weight, default="")
