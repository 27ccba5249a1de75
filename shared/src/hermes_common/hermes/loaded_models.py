"""Each loaded plugin's model, for the dashboard's routes, which Hermes gives no `ctx`."""

from ..conversation.completer import Completer

BY_PLUGIN: dict[str, Completer] = {}
