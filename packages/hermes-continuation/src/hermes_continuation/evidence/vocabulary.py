"""A rough measure of whether two pieces of text are about the same thing."""

import re

from hermes_common.talk import CJK

_FILLER = frozenset(
    """the and for that this with from have has had are was were will would can could should you your our
    not but all any its it's into out about then than them they there what when which how why who please now
    also just need want let make use get one some more user users asked asks requested requests wants wanted
    said says told decided chose agreed confirmed instructed explicitly""".split()
)


def subject_words(text: str) -> set[str]:
    """Word beginnings, and pairs of Chinese or Japanese characters."""
    plain = text.isascii()  # which spares compiling the large character classes
    words = re.findall("[a-z]{3,}" if plain else rf"[^\W\d_{CJK}]{{3,}}", text.casefold())
    found = {re.sub(r"(?<=...)(?:ing|ion|ed|es|e|s)$", "", word)[:6] for word in words if word not in _FILLER}
    return found if plain else found | set(re.findall(rf"(?=([{CJK}]{{2}}))", text))
