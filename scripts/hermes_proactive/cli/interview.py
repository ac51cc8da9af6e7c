"""The questions of `setup`. Each offers what is saved or what Hermes knows."""

import sys
from dataclasses import replace

import click
from tzlocal import get_localzone_name

from hermes_proactive.adapters.config_file import read_settings, update_settings
from hermes_proactive.adapters.host.inner import Survey
from hermes_proactive.app.care.keys import recovery_key
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.cli.connect import connect
from hermes_proactive.install.setup import Answers, settle_settings
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home

_QUESTIONS = {
    "me": "Your mail addresses",
    "channel": "Chat for nudges",
    "owner": "Your user id there",
    "timezone": "Time zone",
    "language": "Language (en, fr, ko, zh)",
    "quiet_hours": "Quiet hours",
}
_SOURCES = """
  imap      a mailbox, with an app password: the quick way
  calendar  a calendar's private address: just as quick
  google    Gmail and Google Calendar; needs a Google Cloud project, and can write drafts
  files     an mbox, a Maildir or .ics files on this machine
  done      go on"""


def _offered(home: Home, given: Answers, found: Survey | None) -> dict[str, str]:
    known = {"language": "en", "quiet_hours": "21:00-07:00"}
    if home.config.exists():
        saved = read_settings(home.config).model_dump(mode="json")
        known = saved | {"quiet_hours": "{start}-{end}".format(**saved["quiet_hours"])}
    else:
        channel = given.channel or (found.ready[0] if found and found.ready else "console")
        known |= {
            "channel": channel,
            "timezone": get_localzone_name(),
            "owner": (found and found.owner(channel)) or "",
        }
    values = {name: getattr(given, name) or known.get(name) or "" for name in _QUESTIONS}
    return values | {"me": ", ".join(values["me"]) or click.prompt(_QUESTIONS["me"])}


def ask_basics(home: Home, given: Answers, found: Survey | None) -> Answers:
    click.echo(
        f"Profile: {home.root} (for another, set HERMES_HOME). You can stop at any time and go on later."
    )
    values = _offered(home, given, found)
    while True:
        answers = replace(given, **values | {"me": values["me"].replace(",", " ").split()})  # type: ignore[arg-type]
        try:
            settings = settle_settings(home, answers)
        except Problem as problem:
            if problem.code != "bad_settings":
                raise
            click.echo(problem.cause)
            names = [name for name in _QUESTIONS if f'"{name}' in problem.cause]
        else:
            click.echo(
                "".join(
                    f"\n  {text}: {values[name]}"
                    for name, text in _QUESTIONS.items()
                    if values[name]
                )
            )
            if click.confirm("Is that right?", default=True):
                break
            names = []
        for name in names or _QUESTIONS:
            before = values[name]
            values[name] = click.prompt(_QUESTIONS[name], default=before)
            if name == "channel" and values[name] != before:
                values["owner"] = ""
    if not home.config.exists() and settings.channel != "console":
        question = "Let your Hermes model word the nudges? It then sees their text, and each costs a small call"
        return replace(answers, model_wording=click.confirm(question))
    return answers


def offer_recovery_key(runtime: Runtime) -> None:
    """Only to a person at a terminal: anywhere else it would end up in a transcript."""
    question = "Show a recovery key? It opens the store if the key is lost"
    if sys.stdin.isatty() and sys.stdout.isatty() and click.confirm(question, default=True):
        click.echo(f"\n  {recovery_key(runtime.store)}\n\nKeep it in your password manager.")


def ask_sources(runtime: Runtime) -> None:
    context, kinds = (
        click.get_current_context(),
        click.Choice(["imap", "calendar", "google", "files", "done"], False),
    )
    click.echo(_SOURCES)
    while True:
        count = len(runtime.settings.sources)
        kind = click.prompt(
            f"Link a source ({count} so far)", "done" if count else "imap", type=kinds
        )
        if kind == "done":
            return
        try:
            if command := kind != "files" and connect.get_command(context, kind):
                with command.make_context(kind, [], context) as inner:
                    command.invoke(inner)
            else:
                _link_files(runtime.home)
        except (Problem, click.ClickException) as problem:
            click.echo(f"Not linked: {problem}")
        runtime.load_settings()


def _link_files(home: Home) -> None:
    kind = click.prompt("What do they hold", "mail", type=click.Choice(["mail", "calendar"], False))
    paths = [click.prompt("Path").strip(" '\"")]
    settings = settle_settings(
        home, Answers(mail=paths) if kind == "mail" else Answers(calendar=paths)
    )
    update_settings(home.config, settings.model_dump(mode="json", include={"sources"}))
