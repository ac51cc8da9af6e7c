"""The command line. Importing a module adds its commands."""

import io
import sys

from hermes_proactive.cli import (
    care,  # noqa: F401
    connect,  # noqa: F401
    connect_caldav,  # noqa: F401
    connect_mailbox,  # noqa: F401
    daily,  # noqa: F401
    desk,  # noqa: F401
    learning,  # noqa: F401
    settings,  # noqa: F401
    setup,  # noqa: F401
    status,  # noqa: F401
    trial,  # noqa: F401
)
from hermes_proactive.cli.common import cli


def main() -> None:
    """Run the command line. It writes UTF-8 whatever the locale."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    cli(prog_name="hermes-proactive")
