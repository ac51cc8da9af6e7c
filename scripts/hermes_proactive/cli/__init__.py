"""The command line. `group` lists the commands and their modules."""

import io
import sys

from hermes_proactive.adapters import short_process
from hermes_proactive.cli.group import cli


def main() -> None:
    """Run the command line. It writes UTF-8 whatever the locale."""
    short_process.prepare()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    cli(prog_name="hermes-proactive")
