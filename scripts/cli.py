"""The command line, from a bare Python: builds its own venv on first use."""

import os
import sys

TOO_OLD = (
    "hermes-proactive needs Python 3.11 or newer. Run this file with one, such as Hermes's own."
)


def ignore_pythonpath() -> None:
    """What PYTHONPATH names could hide the standard library."""
    pythonpath = os.getenv("PYTHONPATH")
    if pythonpath:
        foreign = {os.path.abspath(path) for path in pythonpath.split(os.pathsep)}
        sys.path[:] = [path for path in sys.path if path not in foreign]


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(TOO_OLD)
    ignore_pythonpath()
    sys.dont_write_bytecode = True  # the Hub's folder stays as it was delivered
    sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))

    try:
        from hermes_proactive.install.bootstrap import main
    except ImportError as error:
        sys.exit(f"The skill's download is incomplete ({error}). Install the skill again.")

    sys.exit(main())
