"""Write the folders that `hermes plugins install` takes."""

import argparse
import shutil
from pathlib import Path

from hermes_common.app.bundle import bundle_files, installed_version
from hermes_common.app.installer import write_files
from tests.support.plugins import PLUGINS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("build/plugins"))
    parser.add_argument("--only", choices=[plugin.info.name for plugin in PLUGINS])
    args = parser.parse_args()
    for plugin in (plugin for plugin in PLUGINS if args.only in (None, plugin.info.name)):
        target = args.folder / plugin.info.name
        if target.exists() and not installed_version(target):
            parser.error(f"{target} is not one of our bundles. Move it away, or give another folder.")
        shutil.rmtree(target, ignore_errors=True)
        write_files(target, bundle_files(plugin))
        print(target)


if __name__ == "__main__":
    main()
