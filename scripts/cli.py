"""The command line, from a bare Python: builds its own venv on first use."""

import os
import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(
            "hermes-proactive needs Python 3.11 or newer. Run this file with one, such as Hermes's own."
        )
    if os.getenv("PYTHONPATH"):  # which could hide the standard library
        foreign = {os.path.abspath(path) for path in os.getenv("PYTHONPATH", "").split(os.pathsep)}
        sys.path[:] = [path for path in sys.path if path not in foreign]
    sys.dont_write_bytecode = True  # the Hub's folder stays as it was delivered
    sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))
    from hermes_proactive.install.bootstrap import main

    sys.exit(main())
