"""Reading a shell command far enough to see which programs ran, and how they were joined."""

import re
from functools import lru_cache
from typing import NamedTuple

from ..patterns import lazy

_TOKEN = lazy(
    r"""(?P<comment>\#[^\n]*)
      | (?P<redirect>(?:\d|&)?>>?(?:&[\d-]|\|)?|<<[<-]?|<)
      | (?P<joint>&&|\|\||\|&?|[;&\n()])
      | (?P<word>(?:"(?:[^"\\]|\\.)*+"|'[^']*+'|\$\([^()]*+\)|\\.|[^\s;&|<>()])++)""",
    re.VERBOSE | re.DOTALL,
)
_HEREDOC = lazy(r"""(?<!<)<<-?[ \t]*['"]?([A-Za-z_]\w*)""")
_QUOTING = lazy(r""""((?:[^"\\]|\\.)*+)"|'([^']*+)'|\\([ "'$&;()])""", re.DOTALL)
_PREFIXES = frozenset(
    (
        "sudo",
        "env",
        "time",
        "nohup",
        "exec",
        "command",
        "nice",
        "then",
        "do",
        "else",
        "if",
        "{",
        "npx",
        "bunx",
    )
)
_RUNNERS = frozenset(("uv", "poetry", "pipenv", "pdm", "hatch", "bundle", "pnpm", "conda", "coverage"))
_RUNNER_VALUES = frozenset(("--with", "--python", "--group", "--extra", "--project", "-p", "-n"))


class Command(NamedTuple):
    """One simple command of a command line."""

    typed: str  # as written, without its redirections
    words: tuple[str, ...]  # from the program on, past `sudo`, `uv run`, `python -m` and the like
    writes: tuple[str, ...]  # files that its output is redirected to
    joint: str  # what follows it: "&&", "||", "|", ";", "&" or ""
    program: str

    @property
    def operands(self) -> list[str]:
        return [word for word in self.words[1:] if not word.startswith("-")]

    @property
    def git_verb(self) -> str:
        words = list(self.words[1:]) if self.program == "git" else []
        while words and words[0].startswith("-"):
            del words[: 2 if words[0] in ("-C", "-c") else 1]
        return words[0] if words else ""


@lru_cache(maxsize=256)
def parse(line: str) -> tuple[Command, ...]:
    commands: list[Command] = []
    typed: list[str] = []
    writes: list[str] = []
    redirect = ""
    for token in _TOKEN.finditer(_without_heredocs(line).replace("\\\n", " ") + "\n"):
        if token.lastgroup == "redirect":
            redirect = "" if ">&" in token[0] else token[0]
        elif token.lastgroup == "word":
            if ">" in redirect:
                writes.append(_unquote(token[0]))
            elif not redirect:
                typed.append(token[0])
            redirect = ""
        elif token.lastgroup == "joint":
            joint = {"\n": ";", "|&": "|", "(": ";", ")": ";"}.get(token[0], token[0])
            if typed or writes:
                commands += _commands(typed, writes, joint)
            elif commands and token[0] not in "\n(":  # the joint after a closing bracket
                commands[-1] = commands[-1]._replace(joint=joint)
            typed, writes, redirect = [], [], ""
    if commands and commands[-1].joint == ";":
        commands[-1] = commands[-1]._replace(joint="")
    return tuple(commands)


def _commands(typed: list[str], writes: list[str], joint: str) -> list[Command]:
    words = _past_wrappers([_unquote(word) for word in typed])
    in_shell = len(words) == 3 and _name(words[0]) in ("sh", "bash", "zsh") and words[1] in ("-c", "-lc")
    if in_shell and (inner := parse(words[2])):
        return [*inner[:-1], inner[-1]._replace(joint=joint)]
    return [Command(" ".join(typed), tuple(words), tuple(writes), joint, _name(words[0]) if words else "")]


def _name(program: str) -> str:
    return program.replace("\\", "/").rpartition("/")[2].removesuffix(".exe")


def _unquote(word: str) -> str:
    return _QUOTING.sub(lambda match: match[1] or match[2] or match[3] or "", word)


def _past_wrappers(words: list[str]) -> list[str]:
    while words:
        name, second = _name(words[0]), "".join(words[1:2])
        if name in _PREFIXES or name == "uvx" or re.match(r"[A-Za-z_]\w*=", words[0]):
            words = words[1:]
        elif (
            name == "timeout"
            or (name in _RUNNERS and second in ("run", "exec") and name != "pnpm")
            or (name, second) == ("pnpm", "exec")
            or (re.fullmatch(r"py(thon[\d.]*)?", name) and second == "-m")
        ):
            words = words[2:]
        elif words[0].startswith("-"):
            words = words[2 if words[0] in _RUNNER_VALUES else 1 :]
        else:
            break
    return words


def _without_heredocs(line: str) -> str:
    kept, closing = [], ""
    for row in line.split("\n"):
        if not closing:
            kept.append(row)
            closing = opening[1] if (opening := _HEREDOC.search(row)) else ""
        elif row.strip() == closing:
            closing = ""
    return "\n".join(kept)
