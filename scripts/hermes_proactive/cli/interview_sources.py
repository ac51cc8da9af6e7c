"""The questions of `setup` that link a mailbox and a calendar. A failure ends only that try."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.adapters.sources.imap.presets import is_microsoft_domain, preset_for_domain
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.cli.connections import connect
from hermes_proactive.install.setup import Answers, settings_with
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home

SKIP = "none"
_SKIPPING = (SKIP, "no", "n", "skip", "done")
_PATH_BEGINNINGS = ("/", "~", ".")

MAILBOX_HELP = """
A mailbox is one of:
  HOST or HOST:PORT   its IMAP server, with an app password: the quick way
  google, outlook     a login at that provider; needs an app of your own
  a path              an mbox, a Maildir or .eml files on this machine"""
CALENDAR_HELP = """
A calendar is one of:
  its private address   https or webcal: the quick way
  caldav                a login at iCloud, Fastmail, Nextcloud or the like
  google                a login at Google (for Outlook, give the calendar's published address)
  a path                .ics files on this machine"""


def ask_sources(runtime: Runtime) -> None:
    """Ask for the mailbox of each address that has none, and for a calendar if there is none."""
    unread = [address for address in runtime.settings.me if address not in _read_accounts(runtime)]
    if unread:
        click.echo(MAILBOX_HELP)
    for address in unread:
        _until_linked_or_skipped(runtime, partial(_link_mailbox, runtime, address))
    if not any(source.medium == "calendar" for source in runtime.sources):
        click.echo(CALENDAR_HELP)
        _until_linked_or_skipped(runtime, partial(_link_calendar, runtime.home))
    click.echo("To link more, or to allow replies from the chat: hermes-proactive connect --help\n")


def _read_accounts(runtime: Runtime) -> set[str]:
    return {source.account for source in runtime.sources if source.medium == "mail"}


def _until_linked_or_skipped(runtime: Runtime, link: Callable[[], None]) -> None:
    while True:
        try:
            link()
        except (Problem, click.ClickException) as problem:
            click.echo(f"Not linked: {problem}")
        else:
            runtime.load_settings()
            return


def _link_mailbox(runtime: Runtime, address: str) -> None:
    question = f"Mailbox of {address}, or `{SKIP}`"
    answer = _tidy(click.prompt(question, default=_usual_mailbox(address)))
    if answer.lower() in _SKIPPING:
        return
    if _is_path(answer):
        _link_files(runtime.home, Answers(mail=[answer]))
    elif answer.lower() in ("imap", "outlook"):
        _run_connect(answer.lower(), address)
    elif answer.lower() in connect.commands:
        _run_connect(answer.lower())
    else:
        _run_connect("imap", address, "--host", *answer.split())  # options may follow the server


def _usual_mailbox(address: str) -> str | None:
    domain = address.partition("@")[2]
    if is_microsoft_domain(domain):
        return "outlook"
    preset = preset_for_domain(domain)
    if preset:
        return preset.host
    return None


def _link_calendar(home: Home) -> None:
    """A calendar's address is as good as a password, so a terminal does not show the answer."""
    question = "Calendar (what you type is hidden)"
    answer = _tidy(click.prompt(question, default=SKIP, hide_input=sys.stdin.isatty()))
    if answer.lower() in _SKIPPING:
        return
    if _is_path(answer):
        _link_files(home, Answers(calendar=[answer]))
    elif answer.lower() in connect.commands:
        _run_connect(answer.lower())
    else:
        _run_connect("calendar", "--", answer)


def _tidy(answer: str) -> str:
    """A terminal quotes a file that is dragged onto it."""
    return answer.strip(" '\"")


def _is_path(answer: str) -> bool:
    if "://" in answer or answer.lower() in connect.commands:
        return False
    return answer.startswith(_PATH_BEGINNINGS) or Path(answer).exists()


def _run_connect(subcommand: str, *arguments: str) -> None:
    """Run `connect SUBCOMMAND`, which asks for whatever else it needs."""
    command = connect.commands[subcommand]
    with command.make_context(subcommand, list(arguments), click.get_current_context()) as context:
        command.invoke(context)


def _link_files(home: Home, answers: Answers) -> None:
    settings = settings_with(answers, home)
    update_settings(home.config, settings.model_dump(mode="json", include={"sources"}))
