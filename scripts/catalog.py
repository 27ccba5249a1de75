"""Print a plugin's entry for Hermes' catalog, pinned to a commit of the `plugins` branch."""

import argparse
import re

import yaml

from hermes_common.app.bundle import later_hooks, manifest
from tests.support.plugins import PLUGINS

REPOSITORY = re.compile(r"https://[^/@\s]+/(?P<owner>[^/\s]+)/\S+")
COMMIT = re.compile(r"[0-9a-f]{40}")


def catalog_entry(plugin, repository, commit):
    described = yaml.safe_load(manifest(plugin))
    return {
        "name": described["name"],
        "repo": repository,
        "sha": commit,
        "subdir": described["name"],
        "version": described["version"],
        "description": described["description"],
        "maintainer": REPOSITORY.fullmatch(repository)["owner"],
        "tier": "community",
        "category": "general",
        "requires_hermes": described["requires_hermes"],
        "capabilities": {
            "provides_tools": described["provides_tools"],
            "provides_hooks": [*described["provides_hooks"], *later_hooks(plugin)],
            "provides_middleware": [],
            "requires_env": [],
        },
    }


def main():
    plugins = {plugin.info.name: plugin for plugin in PLUGINS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plugin", choices=plugins)
    parser.add_argument("repository")
    parser.add_argument("commit")
    args = parser.parse_args()
    if not REPOSITORY.fullmatch(args.repository):
        parser.error("Give the repository as https://HOST/OWNER/NAME, with no credentials.")
    if not COMMIT.fullmatch(args.commit):
        parser.error("Give the commit in full, as 40 hex digits.")
    entry = catalog_entry(plugins[args.plugin], args.repository, args.commit)
    print(yaml.safe_dump(entry, sort_keys=False), end="")


if __name__ == "__main__":
    main()
