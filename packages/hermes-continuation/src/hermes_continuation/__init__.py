"""Carries Hermes Agent work into a fresh session."""

__version__ = "0.6.0"
__all__ = ["__version__", "restart_advisory"]


def restart_advisory(
    session_id: str = "",
    *,
    message_count: int | None = None,
    tool_call_count: int | None = None,
    elapsed_minutes: float | None = None,
    **_ignored: object,
) -> dict[str, object] | None:
    """Whether a session of the active profile is due a handoff. None below the thresholds.

    The session is measured from Hermes' records, and any count that is given replaces the measured
    one. Other keywords are ignored, so a wrapper can pass on a hook's arguments. It writes nothing.
    """
    from .compat.advisory import advisory_for

    return advisory_for(session_id, message_count, tool_call_count, elapsed_minutes)
