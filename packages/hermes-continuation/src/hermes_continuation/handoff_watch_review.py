"""`python -m hermes_continuation.handoff_watch_review`, which 0.3 had in place of `review`."""

import sys

from .cli import main

if __name__ == "__main__":
    raise SystemExit(main(["review", *sys.argv[1:]]))
