"""Whether a title is as good as none."""

from .ownership import Origin, SessionTitle


def is_blank(title: SessionTitle) -> bool:
    """It says nothing about the conversation, so any phrase would be better."""
    if title.is_made_by_hermes and title.origin.replaceable:
        return True
    if title.origin in (Origin.HERMES_DERIVED, Origin.HERMES_MODEL):
        from .junk import junk_reason

        return bool(junk_reason(title.text))
    return title.origin in (Origin.NONE, Origin.PLACEHOLDER)
