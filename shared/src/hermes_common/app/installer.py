"""`install` and `uninstall`."""

import json
import shutil
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from ..base.errors import UserError
from ..base.files import private_folder, write_atomically
from ..commands.command import Invocation, Result
from ..hermes import isolation
from ..hermes.program import HermesProgram
from ..hermes.runtime import hermes_config
from ..profile.profile import Profile
from ..profile.settings import S
from . import bundle_tab
from .bundle import CODE_PREFIX, ENTRY, MARKER, bundle_files, installed_version
from .config_backup import keeping_comments

_SWITCH = (bundle_tab.ROUTES, bundle_tab.MANIFEST, ENTRY, "plugin.yaml", MARKER)
_BY_HAND = {
    "enable": "list {name} under plugins.enabled, and not plugins.disabled,",
    "disable": "take {name} out of plugins.enabled",
}


def install_bundle(call: Invocation[S], hermes_path: str) -> Result:
    """With an empty `hermes_path`, the program is looked for."""
    profile = call.profile
    plugin = call.plugin.info
    hermes = _find_hermes(profile.home, hermes_path)
    folder, skill = _destinations(profile)
    previous = installed_version(folder)
    before = {name: (folder / name).read_bytes() for name in _SWITCH if (folder / name).is_file()}
    files = bundle_files(call.plugin)
    if previous:
        write_files(folder, files)
    else:
        _write_new(profile, folder, files)
    backup = None
    try:
        if not profile.enabled:
            backup = _switch_plugin(call, hermes, "enable")
        loaded = str(folder) if profile.is_isolated else _prove_loading(hermes, profile)
    except UserError as error:
        if previous:
            _roll_back(folder, before)
            raise UserError(f"{error} Version {previous} is back in place.") from error
        raise
    _write_skill(profile, skill)
    if files[ENTRY] != before.get(ENTRY):
        _drop_old_code(folder, keep=files[ENTRY] + before.get(ENTRY, b""))
    verb = f"{'Reinstalled' if previous else 'Installed'} {plugin.name}"
    if previous not in (None, plugin.version):
        verb = f"Upgraded {plugin.name} {previous} to"
    proof = "Whether Hermes loads it wasn't checked." if profile.is_isolated else "Hermes loads it."
    lines = [
        f"{verb} {plugin.version} in {folder}",
        f"Skill: {skill}",
        f"{proof} Restart any running chat, gateway or dashboard, then try /{plugin.slash}.",
    ]
    shadowed = f"Hermes loads {loaded} instead, through its entry point. Upgrade or remove that package."
    data = {
        "path": str(folder),
        "version": plugin.version,
        "previous_version": previous,
        "loaded_from": loaded,
        "skill": str(skill),
        "config_backup": backup,
    }
    warnings = [shadowed] if Path(loaded).resolve() != folder.resolve() else []
    if profile.is_isolated:
        warnings.append(isolation.LIMITS)
    return Result(data, "\n".join(lines), warnings=warnings)


def remove_bundle(call: Invocation[S], hermes_path: str) -> Result:
    profile = call.profile
    plugin = call.plugin.info
    folder, skill = _destinations(profile)
    backup = None
    also = call.plugin.before_uninstall(profile, hermes_path) if call.plugin.before_uninstall else ()
    if profile.enabled and folder.exists():
        hermes = _find_hermes(profile.home, hermes_path)
        backup = _switch_plugin(call, hermes, "disable")
    present = [path for path in (folder, skill) if path.exists()]
    for path in present:
        leaving = _staging(profile)
        path.replace(leaving)
        shutil.rmtree(leaving)
    lines = [f"Removed {path}" for path in present] or [f"{plugin.name} is not installed in {profile.home}."]
    return Result(
        {"removed": [str(path) for path in present], "data_path": str(profile.data), "config_backup": backup},
        "\n".join([*also, *lines]),
    )


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        path = folder / name
        if not path.is_file() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, content)
            path.chmod(0o644)


def _roll_back(folder: Path, before: Mapping[str, bytes]) -> None:
    write_files(folder, before)
    if bundle_tab.MANIFEST not in before:
        shutil.rmtree(folder / bundle_tab.FOLDER, ignore_errors=True)


def _find_hermes(home: Path, given: str) -> HermesProgram:
    hermes_config(home)  # Hermes would replace a config that it can't read with its defaults
    try:
        return HermesProgram.find(home, given)
    except UserError as error:
        if given:
            raise
        raise UserError(f"{error} Or name the program with --hermes PATH.") from error


def _destinations(profile: Profile[S]) -> tuple[Path, Path]:
    name = profile.plugin.name
    folder = profile.home / "plugins" / name
    skill = profile.home / "skills" / name
    manual = skill / "SKILL.md"
    our_skill = manual.is_file() and f"bundle: {name}".encode() in manual.read_bytes()
    for path, ours in ((folder, installed_version(folder)), (skill, our_skill)):
        if path.is_symlink() or (path.exists() and not ours):
            raise UserError(
                f"{path} exists and isn't ours, so it was left alone. Move it away and try again."
            )
    return folder, skill


def _staging(profile: Profile[S]) -> Path:
    """An unused path outside `plugins/` and `skills/`, where Hermes won't find half a folder."""
    path = private_folder(profile.data) / "staging"
    shutil.rmtree(path, ignore_errors=True)
    return path


def _write_new(profile: Profile[S], folder: Path, files: Mapping[str, bytes]) -> None:
    staging = _staging(profile)
    write_files(staging, files)
    folder.parent.mkdir(parents=True, exist_ok=True)
    staging.replace(folder)


def _write_skill(profile: Profile[S], skill: Path) -> None:
    files = {"SKILL.md": (profile.plugin.folder / "skills" / skill.name / "SKILL.md").read_bytes()}
    if skill.exists():
        write_files(skill, files)
    else:
        _write_new(profile, skill, files)


def _switch_plugin(call: Invocation[S], hermes: HermesProgram, verb: str) -> str | None:
    """Enable or disable it. Returns the path of the config's backup, if one was needed."""
    name = call.profile.plugin.name
    switch = partial(hermes.require, "plugins", verb, name)
    config = call.profile.home / "config.yaml"
    try:
        copy = keeping_comments(config, name, switch)
    except UserError as error:  # from 0.22 Hermes needs the network for this
        by_hand = _BY_HAND[verb].format(name=name)
        raise UserError(f"{error} Or {by_hand} in {config}, and run this again.") from error
    if copy is None:
        return None
    call.place.progress(f"Hermes dropped comments from the config. A copy that has them is {copy}")
    return str(copy)


def _prove_loading(hermes: HermesProgram, profile: Profile[S]) -> str:
    """Hermes lists a plugin that failed to import as enabled. Only running a command proves it."""
    output = hermes.run(profile.plugin.subcommand, "status", "--json").stdout
    try:
        return str(json.JSONDecoder().raw_decode(output, output.index('{\n  "name"'))[0]["plugin_path"])
    except (ValueError, KeyError) as error:
        raise UserError(
            f"Hermes did not load {profile.plugin.name}. It needs Hermes 0.19 or later; "
            f"{profile.home / 'logs' / 'errors.log'} may say why."
        ) from error


def _drop_old_code(folder: Path, *, keep: bytes) -> None:
    """The code before this stays, for a Hermes that is still running it."""
    for code in [*folder.glob(f"{CODE_PREFIX}*"), *folder.glob(f"{bundle_tab.FOLDER}/{CODE_PREFIX}*")]:
        if code.name.encode() not in keep:
            shutil.rmtree(code, ignore_errors=True)
