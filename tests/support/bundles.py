"""Importing a bundle as Hermes would, with nothing installed beside it."""

import subprocess
import sys

from hermes_common.app.bundle import bundle_files
from hermes_common.app.installer import write_files

_IMPORT_ALL = """
import importlib, pathlib, sys
sys.path.insert(0, ".")
left_out = ("__main__", "dashboard_router", "plugin_api")  # the dashboard has FastAPI for those two
paths = [p for p in pathlib.Path("bundle").rglob("*.py") if p.stem not in left_out]
for path in paths:
    importlib.import_module(".".join(path.with_suffix("").parts).removesuffix(".__init__"))
print(len(paths), callable(sys.modules["bundle"].register))
"""


def assert_imports_alone(plugin, folder):
    write_files(folder / "bundle", bundle_files(plugin))
    command = [sys.executable, "-I", "-S", "-c", _IMPORT_ALL]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.stderr == ""
    count, has_register = done.stdout.split()
    assert int(count) > 40
    assert has_register == "True"
