"""What a command costs. It needs a POSIX system."""

import json
import sys
from typing import NamedTuple

from tests.support.hermes import run

# From a small parent, since a child's peak memory starts at that of the process that made it.
_MEASURE = """
import json, resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 1024)
print(json.dumps({"seconds": usage.ru_utime + usage.ru_stime, "megabytes": megabytes}))
"""


class Cost(NamedTuple):
    seconds: float  # of CPU
    megabytes: float  # at its peak


def cost_of(command, *, env, cwd):
    return Cost(**json.loads(run([sys.executable, "-S", "-c", _MEASURE, *command], env=env, cwd=cwd).stdout))
