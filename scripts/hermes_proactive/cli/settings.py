"""Commands for the settings: `config` shows and changes them, and `tune` tries them out."""

import json
from pathlib import Path

import click
from click import argument, echo, option

from hermes_proactive.adapters.config_file import read_settings, update_settings
from hermes_proactive.cli.common import cli, profile, warn_of_late_digest
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.settings.keys import entries, nearest_key
from hermes_proactive.model.settings.model import Settings
from hermes_proactive.model.settings.parsing import parse_settings, typed_value, with_changes
from hermes_proactive.replay.rehearse import rehearse, report, tally

# Who is told, what is read and what may be written. The agent can run `config`, so it changes none.
GUARDED = ("channel", "sources", "me", "actions")


@cli.command(context_settings={"ignore_unknown_options": True})
@argument("key", default="")
@argument("value", required=False)
def config(key: str, value: str | None) -> None:
    """Show the settings, or change one. For example: config quiet_hours.start 22:00.

    A list takes commas.
    """
    path = Home.current().config
    settings = read_settings(path)
    key = key.strip().lower()
    if not key:
        for name, current, meaning in entries(settings):
            echo(f"{_as_line(name, current)}\n    {meaning}")
        return

    current = _value_of(settings, key)
    if value is not None:
        current = _change(path, key, value, is_list=isinstance(current, list))
        if key.startswith(("digest", "quiet_hours")):
            warn_of_late_digest(read_settings(path))
    echo(_as_line(key, current))


def _as_line(key: str, value: object) -> str:
    return f"{key}: {json.dumps(value, ensure_ascii=False)}"


def _value_of(settings: Settings, key: str) -> object:
    """The value under a dotted key, as it would stand in `config.json`."""
    value: object = settings.model_dump(mode="json")
    for name in key.split("."):
        if not isinstance(value, dict) or name not in value:
            nearest = nearest_key(Settings, key)
            raise Problem("bad_settings-no-such-key", key=key, nearest=nearest)
        value = value[name]
    return value


def _change(path: Path, key: str, typed: str, *, is_list: bool) -> object:
    """Store a typed value, and return it as it was understood."""
    group = key.partition(".")[0]
    if group in GUARDED:
        raise Problem("guarded", key=key)
    value: object = typed
    if is_list:
        value = _split_list(typed)
    understood = _value_of(update_settings(path, {key: value}), key)
    update_settings(path, {key: understood})  # so that the file has 2 and not "2"
    return understood


def _split_list(typed: str) -> list[str]:
    """The entries of `mon, tue`, or of `["mon", "tue"]`."""
    parts = [part.strip(" []\"'") for part in typed.split(",")]
    return [part for part in parts if part]


@cli.command()
@argument("changes", nargs=-1, metavar="[KEY=VALUE]...")
@option("--days", type=click.IntRange(1, 60), default=14, show_default=True)
def tune(changes: tuple[str, ...], days: int) -> None:
    """Show what the last two weeks would have been under other settings, such as
    nudges_per_day=2. Changes nothing.
    """
    values = {}
    for change in changes:
        if "=" not in change:
            raise click.BadParameter(f"write {change} as KEY=VALUE")
        key, _, value = change.partition("=")
        values[key.strip()] = typed_value(value)

    with profile() as runtime:
        current = runtime.settings.model_dump(mode="json")
        tried = parse_settings(with_changes(current, values), "Those settings")
        echo(report(rehearse(runtime, tried, days), tried))
        if changes:
            as_it_is = rehearse(runtime, runtime.settings, days)
            echo(f"With today's settings, {tally(as_it_is)}.")
