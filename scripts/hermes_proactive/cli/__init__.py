"""The command line. Importing a module adds its commands."""

import io
import sys

from . import care, connect, daily, desk, setup, trial  # noqa: F401
from .common import cli


def main() -> None:
	for stream in (sys.stdout, sys.stderr):
		if isinstance(stream, io.TextIOWrapper):
			stream.reconfigure(encoding="utf-8", errors="replace")
	cli(prog_name="hermes-proactive")
