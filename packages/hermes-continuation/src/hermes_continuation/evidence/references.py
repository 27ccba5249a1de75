"""The addresses, skills and folders that the agent's steps name."""

import re
from collections.abc import Iterable, Iterator

from hermes_common.conversation.steps import Fetch, SkillLoad, Step

URL = re.compile(r"https?://[^\s\"'<>\\]+")


def urls(steps: Iterable[Step]) -> Iterator[str]:
    for step in steps:
        if isinstance(step.deed, Fetch):
            yield from step.deed.urls
        for command in step.commands:
            if command.program in ("curl", "wget"):
                yield from URL.findall(" ".join(command.words))


def skills(steps: Iterable[Step]) -> Iterator[str]:
    for step in steps:
        if isinstance(step.deed, SkillLoad) and not step.failed:
            yield step.deed.name


def places(steps: Iterable[Step]) -> Iterator[str]:
    for step in steps:
        yield from step.places
        for command in step.commands:
            yield command.cwd
            for word in (*command.words[1:], *command.writes):
                if word.startswith(("/", "~/")):
                    yield command.path_of(word)
