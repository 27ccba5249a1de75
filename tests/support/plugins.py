"""The three real plugins. A package's own tests must not import this: the others may not be installed."""

import pytest

from hermes_continuation.commands import PLUGIN as CONTINUATION
from session_continuity.commands import PLUGIN as CONTINUITY
from session_scribe.commands import PLUGIN as SCRIBE

PLUGINS = (CONTINUITY, CONTINUATION, SCRIBE)

each_plugin = pytest.mark.parametrize("plugin", PLUGINS, ids=lambda plugin: plugin.info.name)
