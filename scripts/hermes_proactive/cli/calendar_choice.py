"""Letting the owner choose which of an account's calendars are read."""

import sys
from collections.abc import Callable, Sequence
from typing import TypeVar

import click

from hermes_proactive.model.settings.sources import CaldavCalendar, GoogleCalendar

NO_CALENDAR = "none"

Calendar = TypeVar("Calendar", GoogleCalendar, CaldavCalendar)


def choose_calendars(
    offered: Sequence[Calendar],
    before: Sequence[Calendar],
    typed: Sequence[str],
    is_read_by_default: Callable[[Calendar], bool],
) -> list[Calendar]:
    """List the calendars, and take the owner's choice by name, id or number."""
    chosen_before = {calendar.id: calendar for calendar in before}
    by_name: dict[str, Calendar] = {}
    numbers = {}
    for number, listed in enumerate(offered, 1):
        calendar = chosen_before.get(listed.id, listed)  # with the owner's edits, if any
        line = f"{number:3}  {_label(listed)}"
        if calendar.shared:
            line += " (shared: only birthdays count)"
        click.echo(line)
        for name in (listed.name.lower(), listed.id.lower(), str(number)):
            by_name[name] = calendar
        numbers[listed.id] = str(number)

    # In the owner's order, as the first calendar may be the one to book in.
    usual = [numbers[known] for known in chosen_before if known in numbers]
    if not usual:
        usual = [numbers[listed.id] for listed in offered if is_read_by_default(listed)]
    if offered and not typed and sys.stdin.isatty():
        answer = click.prompt("Calendars to read", " ".join(usual) or NO_CALENDAR)
        typed = answer.replace(",", " ").split()
    names = [name.strip().lower() for name in typed or usual]
    unknown = set(names) - {*by_name, NO_CALENDAR}
    if unknown:
        warning = f"No calendar is called {', '.join(unknown)}. Choose again with --calendar."
        click.echo(warning, err=True)
        names = usual

    chosen = list(dict.fromkeys(by_name[name] for name in names if name != NO_CALENDAR))
    labels = ", ".join(_label(calendar) for calendar in chosen)
    click.echo(f"Calendars read: {labels or NO_CALENDAR}.")
    return chosen


def _label(calendar: GoogleCalendar | CaldavCalendar) -> str:
    return calendar.name or calendar.id
