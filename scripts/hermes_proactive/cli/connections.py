"""`connect` with all its subcommands, and `disconnect`."""

from hermes_proactive.cli import connect_caldav, connect_mailbox  # noqa: F401
from hermes_proactive.cli.connect import connect

__all__ = ["connect"]
