"""What several commands share."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime

import click
from click import echo, option

from hermes_proactive.app.runtime import Runtime
from hermes_proactive.cli.group import cli as cli
from hermes_proactive.model.home import Home
from hermes_proactive.model.settings import Settings
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.wiring import open_runtime

BYTE_ORDER_MARK = "\ufeff"  # some Windows shells put one before what is piped


json_option = option("--json", "as_json", is_flag=True, help="Print JSON Lines and nothing else.")


def emit(line: Mapping[str, object] | str) -> None:
    """Print text as it is, and fields as a line of JSON."""
    if isinstance(line, str):
        echo(line)
    else:
        echo(json.dumps(line, ensure_ascii=False))


def warn(text: str) -> None:
    echo(f"Warning: {text}", err=True)


def warn_of_late_digest(settings: Settings) -> None:
    """A digest whose time is in quiet hours waits for their end, which is seldom what was meant."""
    schedule = Schedule(settings)
    digest_time = schedule.digest_time(schedule.day(datetime.now(UTC)))
    if schedule.quiet_until(digest_time):
        hours = settings.quiet_hours
        warn(
            f"digest.at ({settings.digest.at:%H:%M}) is inside quiet hours "
            f"({hours.start:%H:%M}-{hours.end:%H:%M}), so no digest comes at that time. "
            "Change one of them."
        )


@contextmanager
def profile() -> Iterator[Runtime]:
    """Open the current profile for a command, and warn if its settings file is broken."""
    with open_runtime(Home.current()) as runtime:
        if runtime.settings_problem:
            warn(f"{runtime.settings_problem} The last good settings are in force.")
        yield runtime


def ask_secret(prompt: str, *, twice: bool = False) -> str:
    """Ask at the terminal, or else read one line of standard input.

    A secret is never an argument, which other users of the machine can see.
    """
    if sys.stdin.isatty():
        typed = str(click.prompt(prompt, hide_input=True, confirmation_prompt=twice))
    else:
        typed = sys.stdin.readline()
    secret = typed.lstrip(BYTE_ORDER_MARK).strip()
    if not secret:
        raise click.UsageError(f"{prompt} is missing: give it on standard input.")
    return secret
