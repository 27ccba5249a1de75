"""The environment that the tests were started in. They replace HOME, and uv needs the real one."""

import os

USER_ENVIRONMENT = {k: v for k, v in os.environ.items() if k not in ("VIRTUAL_ENV", "PYTHONPATH")}
