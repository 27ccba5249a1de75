"""What is said where `plugins.isolation: host` keeps us from something."""

_REMEDY = "Set plugins.isolation to in_process, and restart Hermes."

NO_SENDER = (
    f"With plugins.isolation: host, Hermes doesn't tell a plugin who sent a command in a chat. {_REMEDY}"
)
LIMITS = (
    "plugins.isolation is host. Hooks and the agent's tools work, but not commands in a gateway chat, "
    f"`hermes NAME` commands or notices. To have those: {_REMEDY}"
)


def no_subcommands(subcommand: str) -> str:
    return f"With plugins.isolation: host, Hermes has no `hermes {subcommand}` command. {_REMEDY}"
