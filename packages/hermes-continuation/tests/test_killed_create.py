import os

from hermes_continuation.commands import PLUGIN


def test_the_next_create_removes_what_a_killed_one_left(terminal, project):
    left = [".20260101-090000-handoff.json.tmp", ".20260101-090000-handoff.md.0a1b2c3d.tmp"]
    someone_elses = ".notes.md.tmp"
    being_written = ".20260101-090001-handoff.json.tmp"
    for name in (*left, someone_elses):
        (project / name).touch()
        os.utime(project / name, (0, 0))
    (project / being_written).touch()
    terminal.json(PLUGIN, "create", "--goal", "Sort seeds", "--no-model", "--output-dir", project)
    assert {path.name for path in project.glob(".*.tmp")} == {someone_elses, being_written}
