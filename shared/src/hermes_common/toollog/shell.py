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
    """env time nohup exec nice then do else if { npx bunx uvx xvfb-run xargs timeout""".split()
)
_RUNNERS = frozenset(("uv", "poetry", "pipenv", "pdm", "hatch", "bundle", "conda", "coverage"))
_TAKE_VALUES = frozenset(
    "--with --python --group --extra --project --directory --package --from -p -n -k -e -u -w -I".split()
)


# Whatever stands before one of these is taken to start it, unless it is known to take a name.
_ADMIN_TOOLS = frozenset("tee sed systemctl journalctl lsof ss netstat docker".split())
_TAKE_NAMES = frozenset(
    "echo man which whereis type help cd ls cat grep rg pgrep pkill service mkdir rm".split()
)


class Command(NamedTuple):
    """One simple command of a command line."""

    typed: str  # as written, without its redirections
    words: tuple[str, ...]  # from the program on, past `env`, `uv run`, `python -m` and the like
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
            compares = "[[" in typed and "]]" not in typed
            redirect = "" if ">&" in token[0] or compares else token[0]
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
    while words and (size := _wrapper_size(words)):
        words = words[size:]
    return words


def _wrapper_size(words: list[str]) -> int:
    """How many of the first words only start another program."""
    name, second = _name(words[0]), "".join(words[1:2])
    if name in _PREFIXES or re.match(r"[A-Za-z_]\w*=|[\d.]+[smh]?$(?<!\.)", words[0]):
        return 1
    if second in _ADMIN_TOOLS and name not in _TAKE_NAMES and not words[0].startswith("-"):
        return 1
    if words[0].startswith("-"):
        return 2 if words[0] in _TAKE_VALUES else 1
    if (name in _RUNNERS and second in ("run", "exec")) or (name, second) == ("pnpm", "exec"):
        return 2
    if re.fullmatch(r"py(?:thon[\d.]*)?", name) and second.startswith("-") and "-m" in words[1:5]:
        return words.index("-m") + 1
    if name == "find" and "-exec" in words:
        return words.index("-exec") + 1
    verb = next((i for i, word in enumerate(words[:3]) if word in ("exec", "run")), 0)
    if name in ("docker", "docker-compose", "podman") and verb:  # past its options and the container
        container = next((i for i in range(verb + 1, len(words)) if _is_operand(words, i)), len(words))
        return container + 1 if container + 1 < len(words) and "-d" not in words else 0
    return 0


def _is_operand(words: list[str], index: int) -> bool:
    return not words[index].startswith("-") and words[index - 1] not in (*_TAKE_VALUES, "-v", "--name")


def _without_heredocs(line: str) -> str:
    kept, closing = [], ""
    for row in line.split("\n"):
        if not closing:
            kept.append(row)
            closing = opening[1] if (opening := _HEREDOC.search(row)) else ""
        elif row.strip() == closing:
            closing = ""
    return "\n".join(kept)
