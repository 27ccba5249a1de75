"""Acting for the profile that was chosen in the dashboard, which serves them all from one process."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..base.errors import UserError


@contextmanager
def within_profile(name: str) -> Iterator[None]:
    """Hermes' home, config and model are that profile's, in this context only. "" is the dashboard's own."""
    if name in ("", "current"):
        yield
        return
    from hermes_constants import reset_hermes_home_override, set_hermes_home_override

    token = set_hermes_home_override(_home_of(name))
    try:
        yield
    finally:
        reset_hermes_home_override(token)


def _home_of(name: str) -> Path:
    from hermes_cli import profiles

    unknown = UserError(f"There is no profile called {name!r:.60}. Choose another in the sidebar.")
    try:
        profiles.validate_profile_name(name)
    except ValueError as error:
        raise unknown from error
    if not profiles.profile_exists(name):
        raise unknown
    return Path(profiles.get_profile_dir(name))
