"""The commands about presence: `presence`, `sleep` and `snapshot`."""

import sys
import time
from datetime import UTC, datetime
from functools import partial
from zoneinfo import ZoneInfo

import click
from click import argument, echo, option
from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from hermes_proactive.adapters.desktop.notes import open_todos
from hermes_proactive.adapters.desktop.probe import probe
from hermes_proactive.app.presence.history import Overview, overview
from hermes_proactive.app.presence.recording import record
from hermes_proactive.app.replies.sleep import set_mark
from hermes_proactive.cli.common import cli, emit, json_option, profile, warn
from hermes_proactive.jobs import run_job
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.presence import STALE, Snapshot
from hermes_proactive.model.settings.model import Presence
from hermes_proactive.rules.wording.neutral import visible

LONGEST_LINE = 4096  # bytes


@cli.command()
@json_option
def presence(as_json: bool) -> None:
    """Show your current state, and your habits."""
    with profile() as runtime:
        settings = runtime.settings
        now = runtime.clock()
        found = overview(runtime.store, settings, now)
    if settings.companion.notes:
        for path in open_todos(settings.companion.notes, now).unreadable:
            warn(f"the notes in {path} are missing, unreadable or not UTF-8.")
    if as_json:
        emit(to_jsonable_python(found))
    else:
        _print_overview(found, settings.zone)


@cli.command()
@argument(
    "action",
    type=click.Choice(["on", "off", "status"], case_sensitive=False),
    default="status",
)
def sleep(action: str) -> None:
    """Hold messages while you sleep."""
    with profile() as runtime:
        echo(set_mark(runtime, action))


@cli.command()
@option("--print", "printing", is_flag=True, help="Print it instead. Needs no profile.")
@option("--follow", is_flag=True, help="With --print: again each minute.")
@option("--titles", is_flag=True, help="With --print: add the window title.")
@option(
    "--activitywatch-port",
    "port",
    type=click.IntRange(1, 65535),
    help="With --print: read ActivityWatch.",
)
@option("--ingest", is_flag=True, help="Record printed lines from standard input.")
def snapshot(printing: bool, follow: bool, titles: bool, port: int | None, ingest: bool) -> None:
    """Record what you are doing at the desk."""
    needs_print = follow or titles or port
    if (ingest and printing) or (needs_print and not printing):
        raise click.UsageError("Give --ingest alone, and the other options with --print.")
    if ingest:
        raise SystemExit(_ingest())
    if printing:
        _print_snapshots(Presence(titles=titles, activitywatch_port=port), follow=follow)
        return
    with profile() as runtime:
        run_job(runtime, "snapshot")


def _print_overview(found: Overview, zone: ZoneInfo) -> None:
    last_snapshot = "none"
    if found.seen_at:
        last_snapshot = f"{found.seen_at.astimezone(zone):%Y-%m-%d %H:%M}"
    echo(f"State: {found.state} (last snapshot: {last_snapshot})")

    habits = found.habits
    if habits is None:
        return
    hours = habits.desk_minutes / 60
    apps = ", ".join(habits.apps)
    echo(f"Usual day: {habits.start} to {habits.end}, {hours:.1f} h at the desk")
    echo(f"Late nights: {habits.late_nights} of {habits.days}")
    echo(f"Most used: {visible(apps)}")


def _print_snapshots(rules: Presence, *, follow: bool) -> None:
    while True:
        taken, failure = probe(rules, datetime.now(UTC))
        echo(taken.model_dump_json())
        if failure:
            echo(failure, err=True)
        if not follow:
            return
        time.sleep(60 - time.time() % 60)  # until the next full minute


def _ingest() -> int:
    """Record each line of standard input, and return the exit status.

    A bad line is reported and passed over, so that it does not end the stream.
    """
    status = 0
    read_line = partial(sys.stdin.buffer.readline, LONGEST_LINE)
    for number, line in enumerate(iter(read_line, b""), start=1):
        if len(line) == LONGEST_LINE:
            raise Problem("bad_snapshot-too_long", number=number)
        text = line.decode("utf-8-sig", "replace").strip()
        if not text:
            continue
        problem = _ingest_line(text, number)
        if problem:
            echo(str(problem), err=True)
            status = 1
    return status


def _ingest_line(text: str, number: int) -> Problem | None:
    """Record one line, or return what is wrong with it."""
    try:
        taken = Snapshot.model_validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        detail = ": ".join([*map(str, fault["loc"]), fault["msg"]])
        return Problem("bad_snapshot-malformed", number=number, detail=detail)

    # The profile is opened for each line, as the stream may outlive a restore or new settings.
    with profile() as runtime:
        if abs(runtime.clock() - taken.at) > STALE:
            return Problem("bad_snapshot-stale", number=number)
        record(runtime, taken, ingested=True)
        if runtime.turns.is_due("gate", runtime.clock()):
            run_job(runtime, "gate")
    return None
