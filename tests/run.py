"""Run the tests from a bare Python. Builds `.venv` on first use; arguments go to pytest."""

import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MOST_WORKERS = 4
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


def made_absolute(word):
    """An argument that names a file or a test in one, in a form that holds from any folder."""
    file, _, _test = word.partition("::")
    if Path(file).exists():
        return str(Path(word).absolute())
    return word


def worker_options(arguments):
    for word in arguments:
        option = word.partition("=")[0].rstrip("0123456789")  # -n4 is -n
        if option in SERIAL:
            return []
    workers = min(os.cpu_count() or 1, MOST_WORKERS)
    return ["-n", str(workers), "--dist", "loadfile"]


def main(arguments):
    if not Path.cwd().is_relative_to(ROOT):
        arguments = [made_absolute(word) for word in arguments]
        os.chdir(ROOT)
    return in_test_venv(["-m", "pytest", *worker_options(arguments), *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
