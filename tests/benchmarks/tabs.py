"""What each tab asks for as it opens, on the real dashboard, with 10,000 sessions and with 1,000."""

import time
from importlib import import_module
from statistics import median

from tests.support.dashboard import Dashboard
from tests.support.hermes import Hermes
from tests.support.plugins import PLUGINS

from .histories import build_a_year
from .speed_rows import row

FEW = 1000
MANY = 10_000
SESSION_SIZE = 10
ROUNDS = 40
TARGET = 2


def first_requests(folder, model):
    """Rows for the table in `speed.py`. The two dashboards take turns, so a busy spell slows both."""
    homes = [Hermes(folder / f"tabs-{size}", model).add_bundles(*PLUGINS) for size in (FEW, MANY)]
    for hermes, size in zip(homes, (FEW, MANY), strict=True):
        build_a_year(hermes, size, size * SESSION_SIZE)
    with Dashboard(homes[0]) as small, Dashboard(homes[1]) as large:
        for plugin in PLUGINS:
            first = import_module(f"{plugin.info.folder.name}.dashboard.routes").ROUTES[0].path
            for path in (first, "status"):
                pairs = [
                    [_seconds(one.routes(plugin), path) for one in (small, large)] for _ in range(ROUNDS)
                ]
                few, many = map(median, zip(*pairs, strict=True))
                what = f"{plugin.info.tab.label}: `{path}`, {MANY:,} / {FEW:,} sessions"
                yield row(what, many / few, TARGET, f"{many * 1e3:.1f} / {few * 1e3:.1f} ms")


def _seconds(routes, path):
    start = time.perf_counter()
    routes.get(path)
    return time.perf_counter() - start
