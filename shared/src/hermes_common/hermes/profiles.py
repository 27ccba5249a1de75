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

    home = _home_of(name)
    token = set_hermes_home_override(home)
    try:
        with _own_keys(home), _own_model_client(home):
            yield
    finally:
        reset_hermes_home_override(token)


def is_launch_home() -> bool:
    """Whether the profile in use is the one that this process was started in."""
    from hermes_constants import get_hermes_home, get_process_hermes_home

    return bool(get_hermes_home().resolve() == get_process_hermes_home().resolve())


@contextmanager
def _own_keys(home: Path) -> Iterator[None]:
    """The process holds its own profile's keys, which mustn't go to another profile's server."""
    from agent.secret_scope import build_profile_secret_scope, reset_secret_scope, set_secret_scope

    token = set_secret_scope(build_profile_secret_scope(home))
    try:
        yield
    finally:
        reset_secret_scope(token)


@contextmanager
def _own_model_client(home: Path) -> Iterator[None]:
    """Before 0.22, Hermes keeps the first profile's client and sends every profile's requests through it.

    `auth_mode` is part of that cache's key, and has no say in which model is chosen.
    """
    from agent.auxiliary_client import scoped_runtime_main

    with scoped_runtime_main({"auth_mode": f"profile {home}"}):
        yield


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
