"""Run the tests from a bare Python: builds `.venv` on first use, and passes its arguments to pytest."""

import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Options that choose the workers themselves, or that need the tests in pytest's own process.
SERIAL = (
    "-n",
    "--numprocesses",
    "--dist",
    "no:xdist",
    "-pno:xdist",
    "-s",
    "--capture",
    "--pdb",
    "--trace",
    "--co",
)


def in_test_venv(python_arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        return "The tests need Python 3.11 or newer."
    sys.path[0] = str(ROOT / "scripts")
    from hermes_proactive.install.bootstrap import run_in
    from hermes_proactive.install.venvs import ensure_venv

    pins = [ROOT / "scripts" / "requirements.txt", ROOT / "tests" / "requirements.txt"]
    return run_in(
        lambda: ensure_venv(ROOT / ".venv", pins, ROOT / "scripts"), ["-I", *python_arguments]
    )


def main(arguments):
    if not Path.cwd().is_relative_to(ROOT):
        arguments = [
            str(Path(word).absolute()) if Path(word.split("::")[0]).exists() else word
            for word in arguments
        ]
        os.chdir(ROOT)
    serial = any(word.split("=")[0].rstrip("0123456789") in SERIAL for word in arguments)
    workers = [] if serial else ["-n", str(min(os.cpu_count() or 1, 4)), "--dist", "loadfile"]
    return in_test_venv(["-m", "pytest", *workers, *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
