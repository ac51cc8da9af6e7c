"""Commands for every day: what is open and why, what is known, and the settings."""

import json
from dataclasses import asdict
from functools import reduce
from typing import Any

import click
from click import argument, echo, option

from hermes_proactive.adapters import config_file as load
from hermes_proactive.app import mode
from hermes_proactive.app.actions.ledger import Ledger
from hermes_proactive.app.learning import projection, review
from hermes_proactive.app.learning.passes import run_pass
from hermes_proactive.app.learning.study import Study
from hermes_proactive.app.messages.explain import explain_item, explain_silence
from hermes_proactive.app.messages.gather import show_stored, voice_of
from hermes_proactive.app.replies.inbox import inbox, sections
from hermes_proactive.chat.agent import act
from hermes_proactive.cli.common import cli, emit, json_option, profile
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.settings.model import Settings
from hermes_proactive.replay.rehearse import rehearse, report, tally
from hermes_proactive.rules.wording.lines import summary


@cli.command()
@json_option
def list_command(as_json: bool) -> None:
    """Show what is open, in four sections, oldest first."""
    with profile() as runtime:
        if not as_json:
            echo("\n".join(inbox(runtime, None).parts))
            return
        voice = voice_of(runtime)
        for section, items in sections(runtime).items():
            for item in items:
                due, text = (
                    item.due or item.happens_at,
                    summary(voice, show_stored(voice, runtime.store, item)),
                )
                facts = {
                    "number": item.number,
                    "kind": item.kind,
                    "state": item.state,
                    "about": item.about,
                }
                emit(facts | {"due": due and due.isoformat(), "summary": text, "section": section})


@cli.command()
@argument("number", type=int, required=False)
@json_option
def why(number: int | None, as_json: bool) -> None:
    """Explain an item, or without a number, why it has been quiet."""
    with profile() as runtime:
        store = runtime.store
        item = None if number is None else store.items.by_number(number)
        if number is not None and item is None:
            raise Problem(
                "no_such_item",
                f"There is no item {number}.",
                "See what is open: hermes-proactive list",
            )
        text = explain_item(runtime, item) if item else explain_silence(runtime)
        steps = [
            {"at": logged.at.isoformat(), "reason": logged.decision.reason}
            for logged in (store.decisions.about(item.id) if item else ())
        ]
        emit({"number": number, "text": text, "decisions": steps} if as_json else text)


@cli.command()
@argument("verb", type=click.Choice(["done", "drop", "snooze", "add", "undo"]))
@argument("words", nargs=-1)
def item(verb: str, words: tuple[str, ...]) -> None:
    """As the agent: done N, drop N, snooze N [WHEN], add TEXT WHEN, or undo."""
    number, *rest = ("", *words) if verb in ("add", "undo") else (*words, "")
    with profile() as runtime:
        echo(act(runtime, verb, number, " ".join(rest).strip()))


@cli.command()
@argument("words", nargs=-1, metavar="[WORDS | keep ID | drop ID | edit ID TEXT | unmute ADDRESS]")
@json_option
def memory(words: tuple[str, ...], as_json: bool) -> None:
    """List, search or change what is known."""
    with profile() as runtime:
        if len(words) > 1 and words[0] in ("keep", "drop", "edit", "unmute"):
            verb, target, *text = words
            review.change(Study(runtime), verb, target.lower(), " ".join(text))
            words = (target,)
        if not projection.project(runtime, patient=True):
            echo("Hermes took no entry: its memory is full, or it was not found.", err=True)
        rows = [
            row
            for row in review.rows(Study(runtime))
            if all(w.casefold() in row[0].casefold() for w in words)
        ]
    for line, fields in rows:
        emit(fields if as_json else line)
    if not rows and not as_json:
        echo("Nothing is known.")


@cli.command()
@option("--dry-run", is_flag=True, help="Change nothing.")
@option("--log", is_flag=True, help="Show earlier passes.")
@json_option
def dream(dry_run: bool, log: bool, as_json: bool) -> None:
    """Do the learning that is due, and say what changed and why."""
    with profile() as runtime:
        if log:
            entries = runtime.store.dream_log.all()
        else:
            entries = [entry] if (entry := run_pass(runtime, dry_run=dry_run)) else []
    for entry in entries:
        fields = {"at": entry.at.isoformat(), "name": entry.name, "changes": entry.changes}
        emit(fields if as_json else "\n  ".join(entry.lines()))
    if not entries and not as_json:
        echo("No pass has run yet." if log else "Nothing is due.")


@cli.command()
@json_option
def audit(as_json: bool) -> None:
    """Show and verify who proposed, approved and made each write."""
    with profile() as runtime:
        steps, broken = Ledger(runtime.store).trail()
    for one in steps:
        emit(
            asdict(one)
            if as_json
            else f"{one.at}  item {one.number} v{one.version} {one.verb}: {one.step} ({one.actor})"
        )
    if broken:
        raise Problem(
            "audit_broken",
            f"Step {broken} of the trail was changed or removed.",
            "Compare with a backup.",
        )
    echo(f"The trail is whole: {len(steps)} steps.", err=as_json)


@cli.command()
def activate() -> None:
    """Leave shadow and start sending."""
    with profile() as runtime:
        echo(
            f"On. Messages go to {runtime.settings.channel}."
            if mode.activate(runtime)
            else "It was already on."
        )


GUARDED = (
    "channel",
    "sources",
    "me",
    "actions",
)  # who is told, what is read and what may be written


@cli.command(context_settings={"ignore_unknown_options": True})
@argument("key", default="")
@argument("value", required=False)
def config(key: str, value: Any) -> None:
    """Show the settings, or change one. For example: config quiet_hours.start 22:00. A list takes commas."""
    path, key = Home.current().config, key.strip().lower()
    if not key:
        for name, shown, field in load.entries(load.read_settings(path)):
            echo(f"{name}: {json.dumps(shown, ensure_ascii=False)}\n    {field.description}")
        return

    def found(settings: Settings) -> Any:
        try:
            return reduce(dict.__getitem__, key.split("."), settings.model_dump(mode="json"))
        except (KeyError, TypeError):
            near = load.nearest_key(Settings, key)
            raise Problem(
                "bad_settings", f'"{key}" is not a setting; did you mean "{near}"?'
            ) from None

    shown = found(load.read_settings(path))
    if value is not None:
        if key.partition(".")[0] in GUARDED:
            raise Problem(
                "guarded",
                f"Only the owner changes {key}.",
                "Use setup or connect, or edit config.json.",
            )
        if isinstance(shown, list):
            value = [word for part in value.split(",") if (word := part.strip(" []\"'"))]
        shown = found(load.update_settings(path, {key: value}))
        load.update_settings(path, {key: shown})  # as its type, where it was text
    echo(f"{key}: {json.dumps(shown, ensure_ascii=False)}")


@cli.command()
@argument("changes", nargs=-1, metavar="[KEY=VALUE]...")
@option("--days", type=click.IntRange(1, 60), default=14, show_default=True)
def tune(changes: tuple[str, ...], days: int) -> None:
    """Show what the last two weeks would have been under other settings, such as nudges_per_day=2. Changes nothing."""
    if wrong := [change for change in changes if "=" not in change]:
        raise click.BadParameter(f"write {wrong[0]} as KEY=VALUE")
    values = {
        key.strip(): load.typed_value(value)
        for key, _, value in (change.partition("=") for change in changes)
    }
    with profile() as runtime:
        settings = load.parse_settings(
            load.with_changes(runtime.settings.model_dump(mode="json"), values), "Those settings"
        )
        echo(report(rehearse(runtime, settings, days), settings))
        if changes:
            echo(f"With today's settings, {tally(rehearse(runtime, runtime.settings, days))}.")
