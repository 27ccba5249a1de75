from hermes_common.app.cli import run

from .commands import PLUGIN

raise SystemExit(run(PLUGIN))
