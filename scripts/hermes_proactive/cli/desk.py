"""Commands about presence."""

import sys
import time
from datetime import UTC, datetime

import click
from click import ClickException, argument, echo, option
from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from hermes_proactive.adapters.desktop.notes import open_todos
from hermes_proactive.adapters.desktop.probe import probe
from hermes_proactive.app.presence.attention import Snapshot
from hermes_proactive.app.presence.history import overview
from hermes_proactive.app.presence.recording import record
from hermes_proactive.app.replies.sleep import set_mark
from hermes_proactive.cli.common import cli, emit, json_option, profile, warn
from hermes_proactive.jobs import run_job
from hermes_proactive.model.presence import STALE
from hermes_proactive.model.settings.model import Presence
from hermes_proactive.rules.wording.neutral import visible


@cli.command()
@json_option
def presence(as_json: bool) -> None:
    """Show your current state, and your habits."""
    with profile() as runtime:
        settings, now = runtime.settings, runtime.clock()
        found = overview(runtime.store, settings, now)
    for path in open_todos(settings.companion.notes, now)[1] if settings.companion.notes else ():
        warn(f"the notes in {path} are missing, unreadable or not UTF-8.")
    if as_json:
        emit(to_jsonable_python(found))
        return
    seen = f"{found.seen_at.astimezone(settings.zone):%Y-%m-%d %H:%M}" if found.seen_at else "none"
    echo(f"State: {found.state} (last snapshot: {seen})")
    if habits := found.habits:
        echo(
            f"Usual day: {habits.start} to {habits.end}, {habits.desk_minutes / 60:.1f} h at the desk"
        )
        echo(
            f"Late nights: {habits.late_nights} of {habits.days}\nMost used: {visible(', '.join(habits.apps))}"
        )


@cli.command()
@argument(
    "action", type=click.Choice(["on", "off", "status"], case_sensitive=False), default="status"
)
def sleep(action: str) -> None:
    """Hold messages while you sleep."""
    with profile() as runtime:
        echo(set_mark(runtime, action))


LONGEST_LINE = 4096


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
    if (ingest and printing) or ((follow or titles or port) and not printing):
        raise click.UsageError("Give --ingest alone, and the other options with --print.")
    if ingest:
        raise SystemExit(_ingest())
    while printing:
        snapshot, cause = probe(Presence(titles=titles, activitywatch_port=port), datetime.now(UTC))
        echo(snapshot.model_dump_json())
        if cause:
            echo(cause, err=True)
        if not follow:
            return
        time.sleep(60 - time.time() % 60)
    with profile() as runtime:
        run_job(runtime, "snapshot")


def _ingest() -> int:
    """A bad line is reported and passed over, so that it does not end the stream."""
    stream, status = sys.stdin.buffer, 0
    for number, line in enumerate(iter(lambda: stream.readline(LONGEST_LINE), b""), 1):
        if len(line) == LONGEST_LINE:
            raise ClickException(f"Line {number} is too long. Pipe in `snapshot --print`.")
        if not (text := line.decode("utf-8-sig", "replace").strip()):
            continue
        try:
            snapshot = Snapshot.model_validate_json(text)
        except ValidationError as error:
            fault = error.errors()[0]
            cause = f"is not from `snapshot --print`: {''.join(f'{at}: ' for at in fault['loc'])}{fault['msg']}"
        else:
            with (
                profile() as runtime
            ):  # for each line, as the stream may outlive a restore or new settings
                if abs(runtime.clock() - snapshot.at) <= STALE:
                    record(runtime, snapshot, ingested=True)
                    if runtime.turns.is_due("gate", runtime.clock()):
                        run_job(runtime, "gate")
                    continue
            cause = "is over 3 minutes from now: it came late, or one of the clocks is wrong"
        echo(f"Line {number} {cause}.", err=True)
        status = 1
    return status
