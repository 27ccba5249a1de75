"""What to call the place where a session worked. Only the owner's commands look at the disk."""

from collections.abc import Iterable
from pathlib import Path

from hermes_common.base.git import find_root
from hermes_common.base.redact import scrub
from hermes_common.base.text import one_line
from hermes_common.conversation.caller import Caller


def project_name(folder: str, caller: Caller) -> str | None:
    """That of the repository that holds the folder, or else its own. A home folder is no project."""
    path = Path(folder)
    if not path.name or path == Path.home():
        return None
    return _name(_repository(path, caller) or path)


def project_of_files(paths: Iterable[str], caller: Caller) -> str | None:
    """For a session with no recorded folder: the repository of the first file that is in one."""
    roots = (_repository(Path(path).parent, caller) for path in paths)
    root = next(filter(None, roots), None)
    return _name(root) if root else None


def _repository(folder: Path, caller: Caller) -> Path | None:
    root = find_root(folder) if caller.is_owner and folder.is_absolute() else None
    return None if root == Path.home() else root


def _name(folder: Path) -> str:
    return one_line(scrub(folder.name))
