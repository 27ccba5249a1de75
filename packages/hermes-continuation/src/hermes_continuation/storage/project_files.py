"""Reading a project: its documents, and whether its files are as a packet left them."""

from itertools import islice
from pathlib import Path

from hermes_common.base import git

from ..evidence.documents import PROGRESS_FILE
from ..packet.drift import Drift, compare, with_commits
from ..packet.model import Packet
from .packet_files import FOLDER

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


def fingerprints(packet: Packet, packet_folder: Path) -> dict[str, str]:
    """Of the files that the packet names. A file that git calls clean needs none."""
    if not packet.repo.path or packet.repo.problem == git.NO_FOLDER:
        return {}
    project = Path(packet.repo.path)
    root = git.find_root(project) or project
    uncommitted = [git.path_named(str(root / change.path)) for change in packet.repo.changed_files]
    # Git lists a new folder as one entry.
    in_new_folders = (inner for path in uncommitted if path.is_dir() for inner in path.rglob("*"))
    by_agent = [project / file.path for file in packet.files_changed]
    paths = [*uncommitted, *islice(in_new_folders, _MOST_IN_NEW_FOLDERS), *by_agent]
    watched = [path for path in paths if path.is_absolute() and not _is_ours(path, packet_folder)]
    return {git.name_of(path): git.fingerprint(path) for path in watched[:_MOST_FINGERPRINTS]}


def _is_ours(path: Path, packet_folder: Path) -> bool:
    """Writing a packet is no change to the project."""
    is_packet = path.name.endswith(("-handoff.json", "-handoff.md"))
    return is_packet or path == packet_folder or path.match(FOLDER.as_posix())


def read_drift(packet: Packet) -> Drift:
    if not packet.repo.path or packet.repo.problem == git.NO_FOLDER:
        return Drift()
    project = Path(packet.repo.path)
    if not git.fingerprint(project):
        return Drift(missing_folder=project)
    today = {name: git.fingerprint(git.path_named(name)) for name in packet.fingerprints or {}}
    now = git.read_repo(project)
    drift = compare(packet, now, today)
    if drift.head and now.root and now.head and packet.repo.head:
        return with_commits(drift, git.commits_between(now.root, packet.repo.head, now.head))
    return drift
