"""Commands that need no profile and store nothing."""

import json
import sys
from datetime import UTC, datetime
from pathlib import Path

import click
from click import ClickException, argument, echo, option
from tzlocal import get_localzone_name

from hermes_proactive.adapters.config_file import parse_settings
from hermes_proactive.app.scan import scan
from hermes_proactive.cli.common import cli, emit, json_option, warn
from hermes_proactive.install.bundle import export
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.people import Owner
from hermes_proactive.model.shipped import PACKAGE
from hermes_proactive.replay.play import staged
from hermes_proactive.replay.rehearse import tally
from hermes_proactive.replay.scenario import load_scenario
from hermes_proactive.replay.transcript import transcript
from hermes_proactive.rules import reading
from hermes_proactive.rules.wording.neutral import visible


@cli.command()
def demo() -> None:
    """Replay a sample week as a chat transcript. Needs no account and no Hermes."""
    scenario = load_scenario(PACKAGE / "replay" / "demo.json")
    echo(scenario.about)
    with staged(scenario) as player:
        player.play()
        echo("\n".join(transcript(player.stage)))
    start = scenario.utc(scenario.start)
    mails = sum(1 for step in scenario.steps if step.mail and scenario.utc(step.at) >= start)
    echo(
        f"\n{mails} mails in; {tally(player.stage.lines)}. "
        "No model was called.\nTry it on your own mail, storing nothing: hermes-proactive scan PATH --me ADDRESS"
    )


@cli.command()
@argument("file", type=click.Path(path_type=Path))
@json_option
def replay(file: Path, as_json: bool) -> None:
    """Run a scenario on a virtual clock, in a throw-away profile."""
    with staged(load_scenario(file)) as player:
        player.play()
        if as_json:
            for line in player.stage.lines:
                emit(player.stage.as_json(line))
        else:
            echo("\n".join(transcript(player.stage)))


FAULTS_NAMED = 50


@cli.command()
@argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@option(
    "--me",
    required=True,
    multiple=True,
    metavar="ADDR",
    help="Your address; repeat it for several.",
)
@option("--timezone", metavar="TZ", help="Your time zone. Default: this machine's.")
@option("--now", metavar="ISO", help="Read as of this moment.")
@json_option
def scan_command(
    paths: tuple[Path, ...],
    me: tuple[str, ...],
    timezone: str | None,
    now: str | None,
    as_json: bool,
) -> None:
    """List what is open in mail and calendar files. Stores nothing."""
    settings = parse_settings(
        {"me": me, "timezone": timezone or get_localzone_name() or "UTC"}, origin="Options"
    )
    try:
        moment = datetime.fromisoformat(now) if now else datetime.now(UTC)
    except ValueError as error:
        raise click.BadParameter("write it like 2027-03-10T12:00", param_hint="--now") from error
    result = scan(
        paths,
        settings,
        (moment if moment.tzinfo else moment.replace(tzinfo=settings.zone)).astimezone(UTC),
    )
    for item, summary in result.items:
        if as_json:
            start = item.start.astimezone(settings.zone) if item.start else None
            due = item.due or start
            line = {
                "kind": item.kind,
                "about": item.about,
                "due": due and due.isoformat(),
                "summary": summary,
            }
            emit(line | {"quote": item.quote, "confidence": round(item.confidence, 2)})
        else:
            echo(summary + (f"\n    “{visible(item.quote)}”" if item.quote else ""))
    for fault in result.unreadable[:FAULTS_NAMED]:
        echo(visible(f"Unreadable: {fault.name}: {fault.reason}"), err=True)
    counts = (
        f"{result.mails} mails and {result.events} events read, {len(result.unreadable)} unreadable"
    )
    echo(f"{counts}; {len(result.items)} open.", err=True)
    if result.unreadable and not (result.mails or result.events):
        raise ClickException("Nothing could be read. Give mbox, Maildir, .eml or .ics files.")


_EXAMPLE = 'Give one JSON object a line, such as {"text": "Send it by Friday?", "sent_at": "2027-03-01T10:00+01:00"}.'


@cli.command()
@json_option
def analyze(as_json: bool) -> None:
    """Show what the reader finds in texts.

    Reads JSON Lines {"text", "sent_at"} from standard input, and answers each with the sender's own words, whether
    they ask or promise something, and the future day that they name.
    """
    owner = Owner(frozenset(), "UTC")
    for number, line in enumerate(sys.stdin.buffer, 1):
        if not line.strip():
            continue
        found = reading.analyze(*_parse(line, number), owner)
        due = found.due.isoformat() if found.due else None
        acts = {"request": found.request, "promise": found.promise}
        does = " and ".join(filter(acts.get, acts)) or "no request or promise"
        text = f"{number}: {does}, due {due}" if due else f"{number}: {does}"
        emit({"own_text": found.own_text, **acts, "due": due} if as_json else text)


def _parse(line: bytes, number: int) -> tuple[str, datetime]:
    def refuse(cause: str) -> Problem:
        return Problem("analyze.input", f"Line {number} {cause}.", _EXAMPLE)

    try:
        row = json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise refuse("is not UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise refuse("is not JSON") from error
    if not isinstance(row, dict) or not isinstance(row.get("text"), str):
        raise refuse('has no "text"')
    try:
        sent_at = datetime.fromisoformat(row["sent_at"])
        return row["text"], sent_at if sent_at.tzinfo else sent_at.astimezone()
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise refuse('has no ISO date and time in "sent_at"') from error


@cli.command()
@argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def bundle(folder: Path) -> None:
    """Write what the Skills Hub delivers, and contract.json, to a new folder: for a tap or optional-skills."""
    if folder.exists() and any(folder.iterdir()):
        raise Problem("not_empty", f"{folder} is not empty.", "Name a new or empty folder.")
    names = export(folder)
    size = sum((folder / name).stat().st_size for name in names)
    echo(f"Wrote {len(names)} files, {size // 1024} KB, to {folder}.")
    if "contract.json" not in names:
        warn("the Hub does not deliver contract.json. Export from a checkout to get it.")
