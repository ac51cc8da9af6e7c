"""What a Python process of ours costs, from its start to its end."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float  # of processor time
    megabytes: float  # at the peak
    output: str


def cost_of(*arguments, environment=None, text=""):
    """Run this Python with some arguments. Bytecode is cached, as it is in an installation."""
    cache = Path(os.environ["HOME"], "bytecode")
    variables = {"PYTHONPYCACHEPREFIX": str(cache), **os.environ, **(environment or {})}
    variables.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [sys.executable, *map(str, arguments)]
    with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as printed:
        given.write(text)
        given.seek(0)
        process = subprocess.Popen(command, stdin=given, stdout=printed, env=variables)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        printed.seek(0)
        return Cost(usage.ru_utime + usage.ru_stime, _megabytes(usage.ru_maxrss), printed.read())


def _megabytes(peak):
    if sys.platform == "darwin":
        return peak / 1e6
    return peak / 1e3
