"""The `hermes-handoff` command."""

from collections.abc import Sequence

from hermes_common.commands.launch import launch


def main(argv: Sequence[str] | None = None) -> int:
    return launch(str(__package__), argv)


if __name__ == "__main__":
    raise SystemExit(main())
