"""The questions of `setup`. Each offers what is saved, or what Hermes knows."""

import sys
from collections.abc import Iterable
from dataclasses import replace

import click
from tzlocal import get_localzone_name

from hermes_proactive.adapters.config_file import read_settings, update_settings
from hermes_proactive.adapters.host.survey import Survey
from hermes_proactive.adapters.store import Store
from hermes_proactive.app.care.keys import recovery_key
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.cli.connect import connect
from hermes_proactive.install.setup import Answers, settings_with
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.languages import ENGLISH, language_codes
from hermes_proactive.model.platforms import CONSOLE
from hermes_proactive.model.settings.parsing import BadSettings

Form = dict[str, str]  # the text of each answer, by the name of its question

QUESTIONS = {
    "me": "Your mail addresses",
    "channel": "Chat for nudges",
    "owner": "Your user id there",
    "timezone": "Time zone",
    "language": f"Language ({', '.join(language_codes())})",
    "quiet_hours": "Quiet hours",
}
MODEL_QUESTION = (
    "Let your Hermes model word the nudges? It then sees their text, and each costs a small call"
)
RECOVERY_QUESTION = "Show a recovery key? It opens the store if the key is lost"

# Each choice but the last two is a subcommand of `connect`.
SOURCE_CHOICES = {
    "imap": "a mailbox, with an app password: the quick way",
    "calendar": "a calendar's private address: just as quick",
    "google": "Gmail and Google Calendar; needs a Google Cloud project, and can write drafts",
    "files": "an mbox, a Maildir or .ics files on this machine",
    "done": "go on",
}


def ask_basics(home: Home, given: Answers, found: Survey | None) -> Answers:
    """Ask until the answers make valid settings and the owner agrees with them."""
    click.echo(
        f"Profile: {home.root} (for another, set HERMES_HOME). "
        "You can stop at any time and go on later."
    )
    form = _first_form(home, given, found)
    if not form["me"]:
        form["me"] = click.prompt(QUESTIONS["me"])

    while True:
        answers = _read_form(form, given)
        try:
            settings = settings_with(answers, home)
        except BadSettings as problem:
            click.echo(problem.cause)
            _ask_again(form, _questions_behind(problem))
            continue
        if _is_confirmed(form):
            break
        _ask_again(form, QUESTIONS)

    if not home.config.exists() and settings.channel != CONSOLE:
        return replace(answers, model_wording=click.confirm(MODEL_QUESTION))
    return answers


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
    }


def _guessed_form(channel: str | None, found: Survey | None) -> Form:
    form = {
        "channel": channel or CONSOLE,
        "timezone": get_localzone_name() or "",
        "language": ENGLISH,
        "quiet_hours": "21:00-07:00",
    }
    if found:
        if not channel and found.platforms_with_home:
            form["channel"] = found.platforms_with_home[0]
        form["owner"] = found.likely_owner(form["channel"]) or ""
    return form


def _read_form(form: Form, given: Answers) -> Answers:
    return replace(
        given,
        me=form["me"].replace(",", " ").split(),
        channel=form["channel"],
        owner=form["owner"],
        timezone=form["timezone"],
        language=form["language"],
        quiet_hours=form["quiet_hours"],
    )


def _questions_behind(problem: BadSettings) -> Iterable[str]:
    """The questions whose settings were refused, or all of them if that cannot be told."""
    refused = [name for name in QUESTIONS if name in problem.keys]
    return refused or QUESTIONS


def _ask_again(form: Form, names: Iterable[str]) -> None:
    for name in names:
        answer = click.prompt(QUESTIONS[name], default=form[name])
        if name == "channel" and answer != form[name]:
            form["owner"] = ""  # that id was for the other platform
        form[name] = answer


def _is_confirmed(form: Form) -> bool:
    click.echo()
    for name, question in QUESTIONS.items():
        if form[name]:
            click.echo(f"  {question}: {form[name]}")
    return click.confirm("Is that right?", default=True)


def offer_recovery_key(store: Store) -> None:
    """Offer the key only to a person at a terminal: elsewhere it would end up in a transcript."""
    is_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    if is_terminal and click.confirm(RECOVERY_QUESTION, default=True):
        click.echo(f"\n  {recovery_key(store)}\n\nKeep it in your password manager.")


def ask_sources(runtime: Runtime) -> None:
    """Link one source after another, until the owner is done. A failure ends only that try."""
    click.echo()
    for choice, meaning in SOURCE_CHOICES.items():
        click.echo(f"  {choice:10}{meaning}")
    while True:
        choice = _choose_source(linked=len(runtime.settings.sources))
        if choice == "done":
            return
        try:
            if choice == "files":
                _link_files(runtime.home)
            else:
                _run_connect(choice)
        except (Problem, click.ClickException) as problem:
            click.echo(f"Not linked: {problem}")
        runtime.load_settings()


def _choose_source(*, linked: int) -> str:
    default = "imap"
    if linked:
        default = "done"
    choices = click.Choice(list(SOURCE_CHOICES), case_sensitive=False)
    return str(click.prompt(f"Link a source ({linked} so far)", default, type=choices))


def _run_connect(subcommand: str) -> None:
    """Run `connect SUBCOMMAND` with no options, so that it asks its own questions."""
    command = connect.commands[subcommand]
    with command.make_context(subcommand, [], click.get_current_context()) as context:
        command.invoke(context)


def _link_files(home: Home) -> None:
    kinds = click.Choice(["mail", "calendar"], case_sensitive=False)
    kind = click.prompt("What do they hold", "mail", type=kinds)
    path = click.prompt("Path").strip(" '\"")  # a terminal quotes a file that is dragged onto it
    answers = Answers(mail=[path])
    if kind == "calendar":
        answers = Answers(calendar=[path])
    settings = settings_with(answers, home)
    update_settings(home.config, settings.model_dump(mode="json", include={"sources"}))
