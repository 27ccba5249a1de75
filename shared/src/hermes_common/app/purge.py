"""`uninstall --purge`: removing a plugin together with its data."""

import shutil
from dataclasses import replace
from pathlib import Path

from ..base import store
from ..base.errors import UserError
from ..base.files import rotated
from ..commands import terminal
from ..commands.command import Invocation, Result
from ..profile.profile import Profile
from ..profile.settings import S
from .installer import remove_bundle


def remove_with_data(call: Invocation[S], hermes_path: str, *, confirmed: bool) -> Result:
    """Nothing changes until the user has agreed, and the data goes last."""
    profile = call.profile
    if profile.data.is_symlink():
        raise UserError(
            f"{profile.data} is a link, so nothing was removed. Leave out --purge, and delete it yourself."
        )
    paths = _data_paths(profile)
    if paths and not confirmed:
        _ask(call, paths)
    removal = remove_bundle(call, hermes_path)
    store.close_all()
    for path in _data_paths(profile):
        if path == profile.data:
            shutil.rmtree(path)
        else:
            path.unlink()
    deleted = [f"Deleted {path}" for path in paths] or ["There was no data to delete."]
    return replace(
        removal,
        data={**removal.data, "purged": [str(path) for path in paths]},
        text="\n".join([removal.text, *deleted]),
    )


def _data_paths(profile: Profile[S]) -> list[Path]:
    paths = [profile.data]
    if profile.plugin.log:
        log = profile.home / profile.plugin.log
        paths += [log, rotated(log)]
    return [path for path in paths if path.exists()]


def _ask(call: Invocation[S], paths: list[Path]) -> None:
    listed = ", ".join(str(path) for path in paths)
    if call.place.in_chat or not terminal.can_ask():
        raise UserError(f"--purge deletes {listed} for good, and can't ask here. Add --yes to go ahead.")
    if not terminal.agrees(f"Delete {listed} for good?"):
        raise UserError("Nothing was removed. To keep your data, leave out --purge.")
