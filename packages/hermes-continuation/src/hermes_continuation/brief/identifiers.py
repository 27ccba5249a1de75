"""The paths and names in a paraphrase, which the conversation must have too.

Dates, amounts and wording are not compared, since a true sentence may put those differently.
"""

import re
from collections.abc import Iterator

_TOKEN = re.compile(r"[A-Za-z0-9_./~:@=-]+")
_NAMED = re.compile(
    r"^[~.]*/.*[A-Za-z]"  # a path from a root
    r"|://"
    r"|[A-Za-z_][\w-]\.[a-z]\w{0,5}$"  # a file, a host or a member
    r"|[A-Za-z0-9]_[A-Za-z]"
    r"|^[a-z]{2,}[A-Z][a-z]{2}"
    r"|^--[a-z]"
    r"|^(?=.*\d)(?=.*[a-f])[0-9a-f]{7,40}$"  # a commit
)
_IN_BACKTICKS = re.compile(r"`([^`\s]{2,200})`")
_FOLDERS = re.compile(r"[a-z][\w.-]+(?:/[a-z][\w.-]+){2,}/?")


def identifiers(text: str) -> Iterator[str]:
    yield from (name.removesuffix("()") for name in _IN_BACKTICKS.findall(text))
    for found in _TOKEN.finditer(text):
        token = re.split(r":\d|=", found[0])[0].rstrip(".:/-")
        before = text[found.start() - 1 : found.start()].strip()
        if token.startswith("/") and before not in ("", "(", "`", '"', "'", "“", "：", "（"):
            token = token.lstrip("/")  # as in "118 €/night"
        if _NAMED.search(token):
            # A slash may join two names as well as make a path.
            yield from [token] if token.startswith(("/", "~", ".")) or "://" in token else token.split("/")
        elif _FOLDERS.fullmatch(token):
            yield from token.split("/")
