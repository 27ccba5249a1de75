"""Which files each step read, wrote or removed."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..patterns import lazy
from .shell import Command
from .steps import Step, resolve

Action = Literal["read", "written", "removed"]

_READERS = frozenset(("cat", "head", "tail", "less", "more", "bat", "nl", "wc"))
_PATCH_HEADER = lazy(r"^\*\*\* (Add|Update|Delete|Move) File: (.+?)(?: -> (.+))?$", re.MULTILINE)
_SCRIPT_WRITE = lazy(
    r"""\bopen\(\s*['"]([^'"\n]+)['"]\s*,\s*(?:mode=)?['"][wax]"""
    r"""|\bPath\(['"]([^'"\n]+)['"]\)\.write_"""
    r"""|\b(?:write_file|patch|writeFileSync|to_csv|savefig)\(\s*(?:path=)?['"]([^'"\n]+)['"]"""
)


_ANY_SCRIPT_WRITE = lazy(r"""\.write_(?:text|bytes)\(|\bwrite_?[Ff]ile|\bopen\([^()\n]{1,200}, ?['"][wa]""")


class FileUse(NamedTuple):
    path: str
    action: Action


def file_uses(step: Step) -> list[FileUse]:
    if step.tool == "terminal":
        if not step.result or step.result.get("error"):  # blocked, or never run
            return []
        lone_failure = step.failed and len(step.commands) == 1
        uses = [
            FileUse(resolve(path, cwd), action)
            for command, cwd in step.commands
            for path, action in _by_command(command, ran_well=not lone_failure)
            if _is_file_name(path)
        ]
        interpreters = [cwd for c, cwd in step.commands if c.program.startswith(("python", "node"))]
        if interpreters and not step.failed:
            paths = _by_script(step.argument("command"))
            uses += [FileUse(resolve(path, interpreters[0]), "written") for path in paths]
        return uses
    if step.failed:
        return []
    return [FileUse(resolve(path, step.cwd), action) for path, action in _by_tool(step) if path]


def writes_by_script(step: Step) -> bool:
    """True if inline code writes files, whether or not we can tell which."""
    inline = step.tool == "execute_code" or any(
        c.program.startswith(("python", "node")) for c, _ in step.commands
    )
    code = step.argument("code") or step.argument("command")
    return inline and not step.failed and bool(_ANY_SCRIPT_WRITE.search(code))


def edits_in_place(command: Command) -> bool:
    """True if the program itself, not a redirection, changes files."""
    return any(action != "read" for _, action in _by_program(command))


def _by_tool(step: Step) -> Iterator[tuple[str, Action]]:
    if step.tool == "read_file":
        yield step.argument("path"), "read"
    elif step.tool == "execute_code":
        yield from ((path, "written") for path in _by_script(step.argument("code")))
    elif step.tool in ("write_file", "patch"):
        headers = _PATCH_HEADER.findall(step.argument("patch"))
        for verb, path, target in headers:
            yield path.strip(), "removed" if verb in ("Delete", "Move") else "written"
            yield target.strip(), "written"
        if not headers:
            yield str(step.result.get("resolved_path") or step.argument("path")), "written"


def _by_script(code: str) -> list[str]:
    paths = ("".join(groups) for groups in _SCRIPT_WRITE.findall(code))
    return [path for path in paths if _is_file_name(path)]


def _by_command(command: Command, *, ran_well: bool) -> Iterator[tuple[str, Action]]:
    yield from ((path, "written") for path in command.writes)
    if ran_well:
        yield from _by_program(command)


def _by_program(command: Command) -> Iterator[tuple[str, Action]]:
    program, operands, words = command.program, command.operands, command.words
    if command.git_verb in ("mv", "rm") and "--cached" not in words:
        program, operands = command.git_verb, operands[operands.index(command.git_verb) + 1 :]
    if program in _READERS:
        yield from ((path, "read") for path in operands if not path.lstrip("+").isdigit())
    elif program in ("grep", "rg", "awk", "jq") or (program == "sed" and "-n" in words):
        yield from ((path, "read") for path in operands[1:] if re.fullmatch(r"[\w./~-]*\w\.\w+", path))
    elif program in ("tee", "touch"):
        yield from ((path, "written") for path in operands)
    elif program in ("rm", "unlink"):
        yield from ((path, "removed") for path in operands)
    elif program in ("cp", "mv", "ln") and len(operands) > 1:
        *sources, target = operands
        into_folder = len(sources) > 1 or target.endswith(("/", "."))
        for source in sources:
            if program == "mv":
                yield source, "removed"
            yield f"{target}/{source.rstrip('/').rpartition('/')[2]}" if into_folder else target, "written"
    elif program in ("sed", "perl") and any(re.match(r"-[a-zE0]{0,3}i|--in-place", word) for word in words):
        scripts = max(1, sum(word == "-e" for word in words))
        # With none named, they come from `xargs`.
        yield from ((path, "written") for path in [path for path in operands if path][scripts:] or ["-"])
    elif program in ("curl", "wget"):
        flags = ("-o", "--output") if program == "curl" else ("-O", "--output-document")
        yield from ((words[i + 1], "written") for i, word in enumerate(words[:-1]) if word in flags)


def _is_file_name(path: str) -> bool:
    """Not a device, and not something that only the shell could expand."""
    return (
        path not in ("", "-", "+", ";")
        and not path.startswith("/dev/")
        and not re.search(r"[$`{}\n\0]", path)
    )
