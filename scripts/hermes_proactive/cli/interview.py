"""The questions of `setup`. Each offers what is saved, or what Hermes knows."""

import re
import sys
from collections.abc import Iterable
from dataclasses import replace

import click
from tzlocal import get_localzone_name

from hermes_proactive.adapters.config_file import read_settings
from hermes_proactive.adapters.host.hermes import Hermes
from hermes_proactive.adapters.host.survey import Survey
from hermes_proactive.adapters.store import Store
from hermes_proactive.app.care.keys import recovery_key
from hermes_proactive.install.setup import NEEDED_AT_FIRST, Answers, check_channel, settings_with
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.holidays import country_of_zone
from hermes_proactive.model.home import Home
from hermes_proactive.model.languages import ENGLISH, language_codes
from hermes_proactive.model.platforms import CONSOLE
from hermes_proactive.model.settings.parsing import BadSettings

Form = dict[str, str]  # the text of each answer, by the name of its question

QUESTIONS = {
    "me": "Your mail addresses",
    "channel": "Chat for nudges",
    "owner": "Your user id there",
    "timezone": "Time zone or city",
    "language": f"Language ({', '.join(language_codes())})",
    "quiet_hours": "Quiet hours",
    "model_wording": "Let your model word the nudges (it sees them, and each costs a small call)",
    "holidays": "Public holidays (a country such as DE, a region such as US-CA, or none)",
}
RECOVERY_QUESTION = "Show a recovery key? It opens the store if the key is lost"
CONFIRMATION = "Press Enter if that is right, or type the numbers to change"
_CHANNEL_PROBLEMS = ("no_hermes", "only_groups", "group_chat")
_NO_HOLIDAYS = "none"
_YES = ("y", "yes")
_YES_OR_NO = {True: "yes", False: "no"}


def ask_basics(home: Home, given: Answers, hermes: Hermes | None, found: Survey | None) -> Answers:
    """Ask what cannot be found, then show it all until the owner agrees with it."""
    click.echo(
        f"Profile: {home.root} (for another, set HERMES_HOME). "
        "You can stop at any time and go on later."
    )
    form = _first_form(home, given, found)
    _ask(form, [name for name in NEEDED_AT_FIRST if not form[name]], found)

    holidays_follow_zone = not form["holidays"]
    while True:
        answers = _read_form(form, given)
        try:
            settings = settings_with(answers, home)
            check_channel(home, settings.channel, hermes, found)
        except BadSettings as problem:
            click.echo(problem.cause)
            _ask(form, _questions_behind(problem), found)
            continue
        except Problem as problem:
            if problem.code not in _CHANNEL_PROBLEMS:
                raise
            click.echo(str(problem))
            _ask(form, ["channel"], found)
            continue

        form["timezone"] = settings.timezone
        if holidays_follow_zone:
            form["holidays"] = country_of_zone(settings.timezone) or _NO_HOLIDAYS
        to_change = _ask_what_to_change(form)
        if not to_change:
            return _read_form(form, given)
        if "holidays" in to_change:
            holidays_follow_zone = False
        _ask(form, to_change, found)


def _first_form(home: Home, given: Answers, found: Survey | None) -> Form:
    """The options of the command, over what is saved or else what can be guessed."""
    form = dict.fromkeys(QUESTIONS, "")
    if home.config.exists():
        form.update(_saved_form(home))
    else:
        form.update(_guessed_form(given.channel, found))

    if given.me:
        form["me"] = ", ".join(given.me)
    for name in QUESTIONS.keys() - {"me"}:
        form[name] = getattr(given, name) or form[name]
    return form


def _saved_form(home: Home) -> Form:
    saved = read_settings(home.config).model_dump(mode="json")
    return {
        "me": ", ".join(saved["me"]),
        "channel": saved["channel"],
        "timezone": saved["timezone"],
        "language": saved["language"],
        "quiet_hours": "{start}-{end}".format_map(saved["quiet_hours"]),
        "holidays": saved["holidays"] or _NO_HOLIDAYS,
        "model_wording": _YES_OR_NO[saved["wording"]["model"]],
    }


def _guessed_form(channel: str | None, found: Survey | None) -> Form:
    form = {
        "channel": channel or CONSOLE,
        "timezone": _machines_zone(),
        "language": ENGLISH,
        "quiet_hours": "21:00-07:00",
        "model_wording": "no",
    }
    if found:
        form["channel"] = channel or found.likely_platform() or CONSOLE
        form["owner"] = found.likely_owner(form["channel"]) or ""
    return form


def _machines_zone() -> str:
    """A server's UTC says nothing of where its owner lives, so that is asked."""
    zone = get_localzone_name() or ""
    if zone in ("UTC", "Etc/UTC"):
        return ""
    return zone


def _read_form(form: Form, given: Answers) -> Answers:
    holidays = form["holidays"]
    if holidays.lower() == _NO_HOLIDAYS:
        holidays = ""
    return replace(
        given,
        me=form["me"].replace(",", " ").split(),
        channel=form["channel"],
        owner=form["owner"],
        timezone=form["timezone"],
        language=form["language"],
        quiet_hours=form["quiet_hours"],
        holidays=holidays,
        model_wording=form["model_wording"].lower() in _YES,
    )


def _questions_behind(problem: BadSettings) -> Iterable[str]:
    """The questions whose settings were refused, or all of them if that cannot be told."""
    refused = [name for name in QUESTIONS if name in problem.keys]
    return refused or QUESTIONS


def _ask(form: Form, names: Iterable[str], found: Survey | None) -> None:
    for name in names:
        default: str | None = form[name]
        if not default and name in NEEDED_AT_FIRST:
            default = None
        answer = click.prompt(QUESTIONS[name], default=default).strip()
        if name == "channel" and answer != form[name]:
            owner = found and found.likely_owner(answer)
            form["owner"] = owner or ""  # the other was for another platform
        form[name] = answer


def _ask_what_to_change(form: Form) -> list[str]:
    """Show the answers, and return the names of those that the owner wants to give again."""
    by_number = {str(number): name for number, name in enumerate(QUESTIONS, start=1)}
    click.echo()
    for number, name in by_number.items():
        click.echo(f"  {number}  {QUESTIONS[name]}: {form[name] or '-'}")
    while True:
        typed = click.prompt(CONFIRMATION, default="", show_default=False).strip().lower()
        if not typed or typed in _YES:
            return []
        numbers = re.split(r"[\s,]+", typed)
        if all(number in by_number for number in numbers):
            return [by_number[number] for number in numbers]


def offer_recovery_key(store: Store) -> None:
    """Offer the key only to a person at a terminal: elsewhere it would end up in a transcript."""
    is_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    if is_terminal and click.confirm(RECOVERY_QUESTION, default=True):
        click.echo(f"\n  {recovery_key(store)}\n\nKeep it in your password manager.")
