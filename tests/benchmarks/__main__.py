"""Run the benchmarks, each in a process and a scratch home of its own."""

import argparse
import runpy
import subprocess
import sys
import time
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
ROOT = FOLDER.parents[1]
NAMES = sorted(path.stem for path in FOLDER.glob("[a-z]*.py"))
START = """
import importlib, os, sys, tempfile
sys.path.insert(0, {root!r})
import tests.support.needs  # notes the real home, for installing outside tools
from tests.support.benchmark import run
with tempfile.TemporaryDirectory() as home:
    os.environ.update(HOME=home, USERPROFILE=home, HERMES_HOME=os.path.join(home, ".hermes"))
    run(importlib.import_module("tests.benchmarks.{name}").measure)
"""


def read_options():
    parser = argparse.ArgumentParser(prog="python3 tests/benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all of them")
    parser.add_argument(
        "--tiny",
        action="store_true",
        help="use tiny inputs: a crash or a wrong result fails, but no target is judged",
    )
    options = parser.parse_intermixed_args()
    for name in options.names:
        if name not in NAMES:
            parser.error(f"No benchmark {name}. There are: {', '.join(NAMES)}")
    return options


def is_in_test_venv():
    return sys.flags.isolated and Path(sys.prefix).resolve() == (ROOT / ".venv").resolve()


def passes(name, tiny):
    print(f"\n== {name}", flush=True)
    command = [sys.executable, "-I", "-c", START.format(root=str(ROOT), name=name)]
    if tiny:
        command.append("--tiny")
    began = time.monotonic()
    status = subprocess.call(command)
    print(f"({time.monotonic() - began:.0f} s)", flush=True)
    return status == 0


def main():
    options = read_options()
    if not is_in_test_venv():
        in_test_venv = runpy.run_path(str(FOLDER.parent / "run.py"))["in_test_venv"]
        return in_test_venv([__file__, *sys.argv[1:]])
    failed = [name for name in options.names or NAMES if not passes(name, options.tiny)]
    if failed:
        return f"\nFailed: {', '.join(failed)}"
    return 0


if __name__ == "__main__":
    sys.exit(main())
