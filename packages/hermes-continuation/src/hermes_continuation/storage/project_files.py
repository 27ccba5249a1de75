"""Reading a project: its documents, and whether its files are as a packet left them."""

from itertools import islice
from pathlib import Path

from hermes_common.base import git

from ..evidence.documents import PROGRESS_FILE
from ..packet.drift import Drift, compare
from ..packet.model import Packet

_MOST_DOCUMENTS = 12
_DOCUMENT_CHARS = 64_000
_MOST_FINGERPRINTS = 600
_MOST_IN_NEW_FOLDERS = 200


def read_documents(project: Path) -> dict[Path, str]:
    paths = [project / PROGRESS_FILE, project / "README.md", *sorted((project / "docs").glob("*.md"))]
    inside = [path for path in paths if path.is_file() and path.resolve().is_relative_to(project.resolve())]
    documents = {}
    for path in inside[:_MOST_DOCUMENTS]:
        with path.open(encoding="utf-8-sig", errors="replace") as stream:
            documents[path] = stream.read(_DOCUMENT_CHARS)
    return documents


def fingerprints(packet: Packet) -> dict[str, str]:
    """Of the files that the packet names. A file that git calls clean needs none."""
    if not packet.repo.path:
        return {}
    project = Path(packet.repo.path)
    root = git.find_root(project) or project
    uncommitted = [root / change.path for change in packet.repo.changed_files]
    # Git lists a new folder as one entry.
    in_new_folders = (inner for path in uncommitted if path.is_dir() for inner in path.rglob("*"))
    by_agent = [project / file.path for file in packet.files_changed]
    paths = [*uncommitted, *islice(in_new_folders, _MOST_IN_NEW_FOLDERS), *by_agent]
    return {str(path): git.fingerprint(path) for path in paths[:_MOST_FINGERPRINTS] if path.is_absolute()}


def read_drift(packet: Packet) -> Drift:
    if not packet.repo.path:
        return Drift()
    project = Path(packet.repo.path)
    if not git.fingerprint(project):
        return Drift(missing_folder=project)
    today = {name: git.fingerprint(Path(name)) for name in packet.fingerprints or {}}
    return compare(packet, git.read_repo(project), today)
