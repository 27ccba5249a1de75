"""A part of a long recap."""

from dataclasses import replace

from .summary import DayRecap, Recap


def count_entries(recap: Recap) -> int:
    """A conversation counts once for each day and project that it is under."""
    return sum(len(project.sessions) for day in recap.days for project in day.projects)


def days_between(recap: Recap, start: int, stop: int) -> list[DayRecap]:
    """With only those entries. A day or project that is cut keeps its whole totals."""
    days = []
    passed = 0
    for day in recap.days:
        projects = []
        for project in day.projects:
            sessions = project.sessions[max(start - passed, 0) : max(stop - passed, 0)]
            passed += len(project.sessions)
            if sessions:
                projects.append(replace(project, sessions=sessions))
        if projects:
            days.append(replace(day, projects=tuple(projects)))
    return days
