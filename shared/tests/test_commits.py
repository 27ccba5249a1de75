import time

import pytest

from hermes_common.base.git import NewCommits, commits_between, position
from tests.support.projects import git

GONE = "1" * 40


def save(root, subject, *files, author="Colleague"):
    for name in files:
        (root / name).write_text(subject, encoding="utf-8")
    git(root, "add", "-A")
    git(
        root, "commit", "-q", "--allow-empty", "--allow-empty-message", "-m", subject, f"--author={author} <>"
    )
    return position(root)[0]


def subjects(found):
    return [commit.subject for commit in found.commits]


@pytest.fixture
def root(tmp_path):
    folder = tmp_path / "repository"
    folder.mkdir()
    git(folder, "init", "-q", "-b", "main")
    return folder


def test_each_commit_has_its_author_subject_and_files(root):
    old = save(root, "First", "a")
    save(root, "Store amounts in cents", "a", "ü b", author="Zoë")
    save(root, "")
    new = save(root, "Last", "c")
    found = commits_between(root, old, new)
    assert [(commit.author, commit.subject, commit.files) for commit in found.commits] == [
        ("Colleague", "Last", ("c",)),
        ("Colleague", "", ()),
        ("Zoë", "Store amounts in cents", ("a", "ü b")),
    ]
    assert not found.has_more
    assert commits_between(root, old, new, most=2) == NewCommits(found.commits[:2], has_more=True)
    assert commits_between(root, new, old) == commits_between(root, old, new, timeout=0) == NewCommits()


def test_a_rebase_brings_only_what_is_new(root):
    save(root, "First", "a")
    git(root, "checkout", "-q", "-b", "side")
    old = save(root, "Ours", "b")
    git(root, "checkout", "-q", "main")
    save(root, "Theirs", "c")
    git(root, "rebase", "-q", "main", "side")
    assert subjects(commits_between(root, old, position(root)[0])) == ["Theirs"]


@pytest.mark.parametrize("old", [GONE, "", "--all"])
def test_with_the_old_commit_gone_the_time_decides(root, old):
    new = save(root, "Only", "a")
    assert subjects(commits_between(root, old, new, since=1)) == ["Only"]
    assert commits_between(root, old, new, since=time.time() + 60) == NewCommits()
    assert commits_between(root, old, new) == commits_between(root, new, GONE) == NewCommits()


def test_the_repositorys_config_runs_nothing(root, tmp_path):
    old = save(root, "First", "a")
    (root / ".gitattributes").write_text("* diff=own\n")
    new = save(root, "Second", "a")
    mark = tmp_path / "ran"
    program = f"touch {mark.as_posix()}; true"
    for key in ("diff.external", "diff.own.textconv", "core.pager", "remote.origin.uploadpack"):
        git(root, "config", key, program)
    git(root, "config", "remote.origin.url", str(root))
    git(root, "config", "remote.origin.promisor", "true")
    assert subjects(commits_between(root, old, new)) == ["Second"]
    commits_between(root, GONE, new, since=1)
    assert not mark.exists()
