"""One check, among the other commands of its line."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from hermes_common.base.text import printable
from hermes_common.conversation.shell import ShellCommand
from hermes_common.conversation.steps import CheckKind, Shell, Step

from .printed import CheckOutcome, read_output, share_of


@dataclass(frozen=True)
class CheckInLine:
    step: Step
    shell: Shell
    kinds: Sequence[CheckKind | None]  # of each command in the line
    place: int

    @property
    def command(self) -> ShellCommand:
        return self.shell.commands[self.place]

    @property
    def before(self) -> Sequence[ShellCommand]:
        return self.shell.commands[: self.place]

    @property
    def after(self) -> Sequence[ShellCommand]:
        return self.shell.commands[self.place + 1 :]

    @property
    def may_be_skipped(self) -> bool:
        """As in `test -f done || (cd web && pytest)`."""
        joints = [command.joint for command in self.before if command.joint != "&&"]
        return joints[-1:] == ["||"]

    def other_checks(self) -> list["CheckInLine"]:
        places = [place for place, kind in enumerate(self.kinds) if kind and place != self.place]
        return [replace(self, place=place) for place in places]

    @cached_property
    def output(self) -> str:
        """Without colours, and without what other test runs in the line printed."""
        output = printable(self.step.output)
        tests = [place for place, kind in enumerate(self.kinds) if kind == "test"]
        if self.place not in tests or len(tests) == 1:
            return output
        share = share_of(output, tests.index(self.place), len(tests))
        if share is None:  # a failing exit code is still that of the last
            return output if self.place == tests[-1] and self.shell.exit_code else ""
        return share

    def printed(self) -> CheckOutcome:
        alone = len([kind for kind in self.kinds if kind]) == 1
        return read_output(self.output, self.command.program, self.kinds[self.place], alone=alone)

    def leads_to(self, later: "CheckInLine") -> bool:
        """True if `later` starts only after this one has passed."""
        between = self.shell.commands[self.place : later.place]
        return bool(between) and not self.may_be_skipped and all(command.joint == "&&" for command in between)
