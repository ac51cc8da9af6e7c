"""`python3 tests/benchmarks [NAME...]` runs the benchmarks, each in a process and a scratch home of its own."""

import runpy
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
NAMES = sorted(path.stem for path in FOLDER.glob("[a-z]*.py"))
START = """
import os, runpy, sys, tempfile
sys.path.insert(0, {root!r})
import tests.support.needs  # notes the real home, for installing outside tools
with tempfile.TemporaryDirectory() as home:
    os.environ.update(HOME=home, USERPROFILE=home, HERMES_HOME=os.path.join(home, ".hermes"))
    runpy.run_module("tests.benchmarks.{name}", run_name="__main__")
"""


def missed(name):
    print(f"\n== {name}", flush=True)
    return subprocess.call(
        [sys.executable, "-I", "-c", START.format(root=str(FOLDER.parents[1]), name=name)]
    )


if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"No benchmark {', '.join(sorted(unknown))}. There are: {', '.join(NAMES)}")
if Path(sys.prefix).resolve() != (FOLDER.parents[1] / ".venv").resolve() or not sys.flags.isolated:
    sys.exit(
        runpy.run_path(str(FOLDER.parent / "run.py"))["in_test_venv"]([__file__, *sys.argv[1:]])
    )
failures = list(filter(missed, sys.argv[1:] or NAMES))
sys.exit(f"\nMissed its target: {', '.join(failures)}" if failures else 0)
