"""A value beside a label such as `password`: in a config file, in code, in markup or in a sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .likeness import Place, is_code, is_literal, looks_generated, looks_random

PASSWORD = (
    r"pass(?:word|wd|phrase|code|wort)|(?<![a-z])(?:pass|pwd|pw|psk)|密[碼码]|口令|パスワード|비밀번호"
    r"|contrase[ñn]a|mot de passe|senha|kennwort|wachtwoord|пароль|hasło"
    r"|(?:clave|chave|c[óo]digo) de ac+es+o|zugangscode"
)
SECRET = (
    r"secret(?:_key_base)?|token|[密金秘][鑰钥]|令牌|トークン|токен"
    r"|(?:api|access|secret|private|auth|account|app|client|master|signing|encryption|license|preshared)"
    r"[ _-]?key"
)
# These name harmless things as often as secrets, so after them only a generated value goes.
_VAGUE = (
    r"credentials?|(?<=[_-])(?:auth|pat|key|salt)|(?-i:(?<=[a-z])Key)|clave|chave|schlüssel|ключ"
    r"|(?:(?<=\bmy )|(?<=\bthe )|(?<=\bour )|(?<=\bnew ))(?:[\w-]{2,15} )?key"
)
_FOR = r"(?: (?:for|of|für|del?|d[oau]s?|des|para|pour|voor|от|для) [\w.@ -]{1,40}?)?"
_ASSIGNS = r"(?::[ ]?\w{1,12})?[ \t]{0,8}+(?:=>|:=|[=＝])\*{0,3}[ \t]{0,8}+"
_COLON = rf"{_FOR}[ \t]{{0,8}}+[:：](?!:)\*{{0,3}}+[ \t]{{0,8}}+"
# The label and the value are two arguments, attributes, elements, cells or lines.
_APART = (
    r"[:：]\*{0,3}\s{1,20}+|,?\s{1,20}+\\?[\"']?value\\?[\"']? ?[:=]\s{0,20}+|,[\"']value[\"']:"
    r"|</\w{1,10}>\s{0,20}+<\w{1,10}>|>|`?[ \t]{0,20}+\|[ \t]{0,20}+|(?:, ?|\()(?=\\?[\"'])| (?:-|–|—|->|→) "
)
_SAYS = (
    rf"{_FOR} (?:is now|is|was|are|to|ist|lautet|es|est|é|è):? "
    r"| ?(?:就?是|(?:改|[设設]置?)?[为為成]|は|는)[:：]? ?"
)
_VALUE = (
    r"""(?:\\?(?P<quote>["'`])(?P<quoted>(?:(?!(?P=quote))[^\n\\]){1,500}+)"""
    r"""|(?P<bare>[!#-&(-_a-~][!-~]{0,1000}+))"""
)
_LABELLED = (
    rf"(?i)(?:(?P<password>{PASSWORD})|{SECRET}|(?P<vague>{_VAGUE}))(?P<suffix>(?:_[a-z0-9]{{1,12}}){{1,2}})??"
    rf"(?:\\?[\"']\]?)?\*{{0,3}}"
    rf"(?P<link>(?P<assigns>{_ASSIGNS})|(?P<colon>{_COLON})|(?P<apart>{_APART})|(?P<says>{_SAYS})"
    rf"|[ \t]{{1,4}}|(?<![ -~])){_VALUE}"
)
_CUE = re.compile(
    r"pass|pw|psk|secret|token|credential|key|auth|[_-]pat|salt|wo+r[td]|senha|contrase|[cl][hl]ave|codigo|zugang"
)
_TECHNICAL = re.compile(r"(?i)[/\\][a-z]{3}|^(?:sha|md5|base|aes|utf|argon|pbkdf)-?\d")
_RUN_ON = re.compile(r"[!-~]*+")
_BEFORE_CHARS = 80
_SEARCHED_AGAIN = 60  # of a harmless value's end, which may hold the next label


@dataclass(frozen=True)
class _Labelled:
    found: re.Match[str]
    value: str
    before: str  # on the label's line
    line_ends: bool
    is_cut_short: bool  # as in a title that Hermes made from a message

    @property
    def is_password(self) -> bool:
        return bool(self.found["password"])

    @property
    def is_quoted(self) -> bool:
        return bool(self.found["quoted"])

    @property
    def is_constant(self) -> bool:
        return self.found[0][:3].isupper()

    @property
    def is_a_verdict(self) -> bool:
        """A test runner's `PASS: name`, unlike `DB_PASS: value` or `pass=value`."""
        is_bare_pass = re.match(r"PASS\b|(?i:pass [-–—])", self.found[0]) is not None
        return is_bare_pass and not self.found["assigns"] and not self.before.endswith("_")

    def is_secret(self) -> bool:
        if self.is_a_verdict:
            return False
        if self.found["vague"] or self.found["suffix"]:
            return self._is_generated(12)
        if self.found["assigns"] or self.found["colon"]:
            return self._is_assigned()
        if self.found["apart"]:
            return self._is_paired()
        if self.found["says"]:
            return self._is_said()
        if re.search(r"(?:^|\s)--?[\w-]*+$", self.before):  # `--token VALUE`
            return self.value[0] != "-" and (
                looks_random(self.value) or (self.is_password and self.line_ends)
            )
        return self._is_generated(8 if self.is_password else 20)

    def _is_generated(self, shortest: int) -> bool:
        return len(self.value) >= shortest and looks_generated(self.value)

    def _is_chosen(self) -> bool:
        """As people make up a password: a word with digits or symbols."""
        has_both = re.search(r"[A-Za-z]", self.value) and re.search(r"[\d!#%*+@^$]", self.value)
        is_plain = has_both and " " not in self.value and not _TECHNICAL.search(self.value)
        return len(self.value) >= 6 and bool(is_plain or looks_generated(self.value))

    def _is_paired(self) -> bool:
        link = self.found["apart"]
        if self.is_password and (
            "value" in link or (self.is_constant and self.before.endswith(("('", '("')))
        ):
            return self.is_quoted or looks_random(self.value)
        stands_alone = self.line_ends or "\n" not in link or link.startswith("</")
        return self._is_generated(12) or (self.is_password and stands_alone and self._is_chosen())

    def _is_said(self) -> bool:
        if not self.is_password:
            return self._is_generated(8)
        run_together = len(self.value) >= 18 and self.value.rstrip(".").isalpha()
        random = looks_random(self.value) and not _TECHNICAL.search(self.value)
        return len(self.value) >= 6 and (
            self.is_quoted or run_together or random or looks_generated(self.value)
        )

    def _is_assigned(self) -> bool:
        value = self.value
        if self.is_quoted:
            return self.is_password or self.is_constant or (len(value) >= 8 and " " not in value)
        if self.is_password and self.is_cut_short:
            return True
        if looks_random(value):
            return len(value) >= (4 if self.is_password else 8)
        # A plain word is a secret only where a config file or a shell would put one.
        in_config = (
            self.line_ends
            and self.found["link"].strip(" \t*") == ":"
            and re.fullmatch(r"[\s-]*+[\w.-]*+", self.before)
        )
        is_variable = re.search(r"(?i)pass|secret|token|key|[,)]$", value) and not self.is_constant
        return bool(in_config or self.found["link"] == "=") and len(value) >= 6 and not is_variable


def labelled_places(text: str) -> Iterator[Place]:
    if text.isascii() and not _CUE.search(text.lower()):
        return
    pattern = re.compile(_LABELLED)
    position = 0
    while found := pattern.search(text, position):
        if place := _secret_in(found):
            yield place
            position = place.end
        else:  # a harmless value may hold the next label, as in `token password=...`
            position = max(found.end("link"), found.end() - _SEARCHED_AGAIN)


def _secret_in(found: re.Match[str]) -> Place | None:
    group = "quoted" if found["quoted"] else "bare"
    value = found[group]
    if len(value) < 4:
        return None
    text = found.string
    start = found.start(group)
    before = text[max(found.start() - _BEFORE_CHARS, 0) : found.start()].rpartition("\n")[2]
    if group == "bare":
        in_url = re.search(r"[?&][\w-]*+$", before)
        value = re.split(r"""[&"']""" if in_url else r"""\\n|</|["'](?=[,;)}\]]|$)""", value, maxsplit=1)[0]
        if is_code(found[group]) or is_code(value):
            return None
    is_count = value.isdigit() and not found["password"] and len(value) < 16
    if len(value) < 4 or is_count or not is_literal(value):
        return None
    end = start + len(value)
    after = text[end : end + 1]
    if not _Labelled(
        found, value, before, line_ends=after in ("", "\n", "\r"), is_cut_short=after == "…"
    ).is_secret():
        return None
    rest = _RUN_ON.match(text, end) if group == "bare" and end == found.end() else None  # of a very long one
    return Place(start, rest.end() if rest else end)
