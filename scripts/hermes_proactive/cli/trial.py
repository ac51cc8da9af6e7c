"""Commands that need no profile and store nothing."""

import json
import sys
from datetime import UTC, datetime, tzinfo
from pathlib import Path

import click
from click import argument, echo, option
from tzlocal import get_localzone_name

from hermes_proactive.app.scan import Scanned, scan
from hermes_proactive.cli.common import cli, emit, json_option, warn
from hermes_proactive.install.bundle import export
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.items import Item
from hermes_proactive.model.letters import Analysis
from hermes_proactive.model.people import Owner
from hermes_proactive.model.settings.parsing import parse_settings
from hermes_proactive.model.shipped import PACKAGE
from hermes_proactive.replay.play import staged
from hermes_proactive.replay.rehearse import tally
from hermes_proactive.replay.scenario import Scenario, load_scenario
from hermes_proactive.replay.transcript import transcript
from hermes_proactive.rules.reading import reader
from hermes_proactive.rules.situations.confidence import is_unlikely
from hermes_proactive.rules.wording.neutral import visible

_MOST_UNREADABLE_NAMED = 50


@cli.command()
def demo() -> None:
    """Replay a sample week as a chat transcript. Needs no account and no Hermes."""
    scenario = load_scenario(PACKAGE / "replay" / "demo.json")
    echo(scenario.about)
    with staged(scenario) as player:
        player.play()
        echo("\n".join(transcript(player.stage)))
    messages = tally(player.stage.lines)
    echo(f"\n{_count_new_mails(scenario)} mails in; {messages}. No model was called.")
    echo("Try it on your own mail, storing nothing: hermes-proactive scan PATH --me ADDRESS")


def _count_new_mails(scenario: Scenario) -> int:
    """How many mails arrive during a scenario, apart from its history."""
    start = scenario.utc(scenario.start)
    return sum(1 for step in scenario.steps if step.mail and scenario.utc(step.at) >= start)


@cli.command()
@argument("file", type=click.Path(path_type=Path))
@json_option
def replay(file: Path, as_json: bool) -> None:
    """Run a scenario on a virtual clock, in a throw-away profile."""
    with staged(load_scenario(file)) as player:
        player.play()
        stage = player.stage
        if as_json:
            for line in stage.lines:
                emit(stage.as_json(line))
        else:
            echo("\n".join(transcript(stage)))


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
    timezone = timezone or get_localzone_name() or "UTC"
    settings = parse_settings({"me": me, "timezone": timezone}, origin="Options")
    result = scan(paths, settings, _read_now(now, settings.zone))
    if as_json:
        for item, summary in result.items:
            emit(_item_as_json(item, summary, settings.zone))
    else:
        _print_found(result.items)
    _report_what_was_read(result)


def _print_found(found: list[tuple[Item, str]]) -> None:
    """What a digest would say comes first."""
    likely = [(item, summary) for item, summary in found if not is_unlikely(item, None)]
    unlikely = [(item, summary) for item, summary in found if is_unlikely(item, None)]
    for item, summary in likely:
        _print_item(item, summary)
    if unlikely:
        echo("\nPerhaps, but too unlikely for a digest:")
    for item, summary in unlikely:
        _print_item(item, summary)


def _print_item(item: Item, summary: str) -> None:
    echo(summary)
    if item.quote:
        echo(f"    “{visible(item.quote)}”")


def _read_now(text: str | None, zone: tzinfo) -> datetime:
    """The moment that `--now` names, in UTC. Without an offset it is in the owner's zone."""
    if not text:
        return datetime.now(UTC)
    try:
        moment = datetime.fromisoformat(text)
    except ValueError as error:
        raise click.BadParameter("write it like 2027-03-10T12:00", param_hint="--now") from error
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=zone)
    return moment.astimezone(UTC)


def _item_as_json(item: Item, summary: str, zone: tzinfo) -> dict[str, object]:
    due = None
    if item.due:
        due = item.due.isoformat()
    elif item.happens_at:
        due = item.happens_at.astimezone(zone).isoformat()
    return {
        "kind": item.kind,
        "about": item.about,
        "due": due,
        "summary": summary,
        "quote": item.quote,
        "confidence": round(item.confidence, 2),
    }


def _report_what_was_read(result: Scanned) -> None:
    """Give the counts on standard error, and fail if nothing at all could be read."""
    for unreadable in result.unreadable[:_MOST_UNREADABLE_NAMED]:
        echo(visible(f"Unreadable: {unreadable.name}: {unreadable.reason}"), err=True)
    echo(
        f"{result.mails} mails and {result.events} events read, "
        f"{len(result.unreadable)} unreadable; {len(result.items)} open.",
        err=True,
    )
    if result.unreadable and not (result.mails or result.events):
        raise Problem("nothing_scanned")


@cli.command()
@json_option
def analyze(as_json: bool) -> None:
    """Show what the reader finds in texts.

    Reads JSON Lines {"text", "sent_at"} from standard input, and answers each with the sender's
    own words, whether they ask or promise something, and the future day that they name.
    """
    owner = Owner(addresses=frozenset(), timezone="UTC")
    for number, line in enumerate(sys.stdin.buffer, start=1):
        if not line.strip():
            continue
        text, sent_at = _read_line(line, number)
        analysis = reader.analyze(text, sent_at, owner)
        if as_json:
            emit(_analysis_as_json(analysis))
        else:
            emit(f"{number}: {_describe(analysis)}")


def _read_line(line: bytes, number: int) -> tuple[str, datetime]:
    """The text and the time in one line of input. A time with no offset is this machine's."""
    try:
        row = json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise Problem("bad_line-encoding", number=number) from error
    except (ValueError, RecursionError) as error:
        raise Problem("bad_line-json", number=number) from error
    if not isinstance(row, dict) or not isinstance(row.get("text"), str):
        raise Problem("bad_line-text", number=number)

    try:
        sent_at = datetime.fromisoformat(row["sent_at"])
        if sent_at.tzinfo is None:
            sent_at = sent_at.astimezone()
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise Problem("bad_line-time", number=number) from error
    return row["text"], sent_at


def _analysis_as_json(analysis: Analysis) -> dict[str, object]:
    due = None
    if analysis.due:
        due = analysis.due.isoformat()
    return {
        "own_text": analysis.own_text,
        "request": analysis.request,
        "promise": analysis.promise,
        "due": due,
    }


def _describe(analysis: Analysis) -> str:
    """An analysis in a few words, such as "request, due 2027-03-05"."""
    acts = []
    if analysis.request:
        acts.append("request")
    if analysis.promise:
        acts.append("promise")
    description = " and ".join(acts) or "no request or promise"
    if analysis.due:
        return f"{description}, due {analysis.due.isoformat()}"
    return description


@cli.command()
@argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def bundle(folder: Path) -> None:
    """Write what the Skills Hub delivers, and contract.json, to a new folder.

    That folder suits a tap or optional-skills.
    """
    if folder.exists() and any(folder.iterdir()):
        raise Problem("not_empty-bundle", folder=folder)
    names = export(folder)
    size = sum((folder / name).stat().st_size for name in names)
    echo(f"Wrote {len(names)} files, {size // 1024} KB, to {folder}.")
    if "contract.json" not in names:
        warn("the Hub does not deliver contract.json. Export from a checkout to get it.")
