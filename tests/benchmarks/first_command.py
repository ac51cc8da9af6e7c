"""The first command of a fresh clone, against a plain venv and `pip install` of the same pins.

It needs the package index. The tiny size installs click alone, which is all that `--version` needs.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from tests.support.idle import processor_seconds
from tests.support.needs import INSTALLER_VARIABLES, ROOT

LONGEST_SILENCE = 15  # seconds


def measure(benchmark):
    variables = {**INSTALLER_VARIABLES, "PATH": ""}  # so that uv is not found
    printed = []  # each line, and when it came

    def run(*command):
        subprocess.run(command, env=variables, check=True, capture_output=True)

    def first_command():
        command = [sys.executable, clone / "scripts" / "cli.py", "--version"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, env=variables, text=True, **pipes) as process:
            printed.extend((line, time.monotonic()) for line in process.stdout)

    def plain_install():
        run(sys.executable, "-m", "venv", clone / "plain")
        run(clone / "plain" / "bin" / "python", "-m", "pip", "install", "--no-deps", "-r", pins)

    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch)
        for folder in ("scripts", "templates"):
            shutil.copytree(ROOT / folder, clone / folder)
        shutil.copy(ROOT / "pyproject.toml", clone)
        pins = clone / "scripts" / "requirements.txt"
        if benchmark.is_tiny:
            lines = pins.read_text().splitlines()
            pins.write_text(next(line for line in lines if line.startswith("click==")))
        times = [time.monotonic()]
        ours = processor_seconds(first_command)
        began = time.monotonic()
        plain = processor_seconds(plain_install)
        plain_wait = time.monotonic() - began

    benchmark.require("the command answers", "version" in printed[-1][0])
    benchmark.require("each package is named", any("click" in line for line, _ in printed))
    print(f"processor time: {ours:.0f} s against {plain:.0f} s")
    times += [at for _, at in printed]
    wait = times[-1] - times[0]
    what = f"the wait ({wait:.0f} s against {plain_wait:.0f} s)"
    benchmark.target(what, wait / plain_wait, at_most=0.5)
    silence = max(later - earlier for earlier, later in pairwise(times))
    benchmark.target("its longest silence", silence, at_most=LONGEST_SILENCE, unit="s")
