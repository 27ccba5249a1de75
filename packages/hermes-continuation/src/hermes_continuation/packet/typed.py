"""What the caller typed. It wins over the evidence."""

from argparse import Namespace
from typing import NamedTuple

from hermes_common.errors import UserError
from hermes_common.redact import has_private_key

MAX_TYPED_CHARS = 200_000


class Typed(NamedTuple):
    goal: str = ""
    next: str = ""
    in_progress: str = ""
    verified: tuple[str, ...] = ()
    failing: tuple[str, ...] = ()
    not_run: tuple[str, ...] = ()
    completed: tuple[str, ...] = ()
    blocker: tuple[str, ...] = ()
    do_not_touch: tuple[str, ...] = ()
    by_agent: bool = False  # through a tool, so a check that it calls verified is only a claim

    @classmethod
    def from_arguments(cls, args: Namespace) -> "Typed":
        def items(key: str) -> tuple[str, ...]:
            return tuple(filter(None, map(str.strip, getattr(args, key, ()))))

        typed = cls(
            (args.goal or "").strip(),
            (args.next or "").strip(),
            (args.in_progress or "").strip(),
            verified=items("verified"),
            failing=items("failing"),
            not_run=items("not_run"),
            completed=items("completed"),
            blocker=items("blocker"),
            do_not_touch=items("do_not_touch"),
            by_agent=getattr(args, "by_agent", False),
        )
        if len(typed.text) > MAX_TYPED_CHARS:
            raise UserError(
                f"The typed values are over the limit of {MAX_TYPED_CHARS:,} characters. Shorten them."
            )
        return typed

    @property
    def text(self) -> str:
        values = (value for value in self if not isinstance(value, bool))
        return "\n".join(value if isinstance(value, str) else "\n".join(value) for value in values)

    @property
    def holds_private_key(self) -> bool:
        return has_private_key(self.text)
