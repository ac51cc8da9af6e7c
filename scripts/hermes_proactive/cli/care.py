"""Commands for a profile's copies and keys, and for removing a person or everything."""

import sys
from datetime import UTC, datetime
from pathlib import Path

import click
from click import ClickException, argument, echo, option

from hermes_proactive.adapters.desktop.probe import has_desktop
from hermes_proactive.adapters.profile import Place
from hermes_proactive.adapters.store.copies import write_backup
from hermes_proactive.adapters.store.personal import Section
from hermes_proactive.app.care.archive import export_profile, import_profile
from hermes_proactive.app.care.backups import restore
from hermes_proactive.app.care.forget import Traces, find_traces, forget
from hermes_proactive.app.care.keys import recover, recovery_key, rotate, start_afresh
from hermes_proactive.app.care.soundness import make_sound
from hermes_proactive.cli.common import ask_secret, cli, profile
from hermes_proactive.cli.key_place import say_where_key_is, secrets_option
from hermes_proactive.install.purge import own_secrets, purge
from hermes_proactive.install.uninstall import uninstall
from hermes_proactive.model.home import Home
from hermes_proactive.model.shipped import SHIPPED
from hermes_proactive.rules.wording.neutral import visible

_NEEDS_YES = "Nothing was changed. Add --yes to do it."

existing_file = argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
new_file = argument("file", type=click.Path(dir_okay=False, path_type=Path))
yes_option = option("--yes", is_flag=True, help="Do it. Without this, only show what would go.")


@cli.command()
@new_file
def backup(file: Path) -> None:
    """Write a backup of the store. It is encrypted, and opens only with this profile's key."""
    with profile() as runtime:
        _refuse_state_folder(file, runtime.home)
        make_sound(runtime)
        write_backup(runtime.home.store, file, runtime.clock())
    echo(f"Backed up to {file}.")


@cli.command()
@existing_file
def restore_command(file: Path) -> None:
    """Go back to a backup. Nothing is sent or written again."""
    now = datetime.now(UTC)
    restored = restore(Home.current(), file, now)
    if restored.replaced is None:
        echo("Restored.")
    else:
        echo(f"Restored. The store that it replaced is kept as {restored.replaced}.")
    taken = f"{restored.taken.astimezone():%Y-%m-%d %H:%M %Z}"
    echo(f"What you added, closed or snoozed after {taken} is not in it.")
    for text in restored.lost_reminders:
        echo(f"  To add again: {visible(text)}")
    if restored.mended:
        echo(
            f"Damaged records: {restored.mended}. They are rebuilt, or read again at the next sync."
        )
    paused_until = restored.mode.paused_until
    if not restored.mode.active:
        echo("It is in shadow, and sends nothing until you run: hermes-proactive activate")
    elif paused_until and paused_until > now:
        echo("It is paused. /nudge resume ends that.")


@cli.command()
@new_file
def export_command(file: Path) -> None:
    """Write an archive under a passphrase, to move to another machine. It holds no logins."""
    with profile() as runtime:
        _refuse_state_folder(file, runtime.home)
        passphrase = ask_secret("Passphrase", twice=True)
        make_sound(runtime)
        export_profile(runtime.home, runtime.settings, file, passphrase, runtime.clock())
    echo(f"Exported to {file}. Once the other machine runs, purge this one.")


def _refuse_state_folder(file: Path, home: Home) -> None:
    """A copy written there could replace the store or the settings."""
    if file.resolve().parent == home.state.resolve():
        raise click.BadParameter("choose a place outside the state folder", param_hint="FILE")


@cli.command()
@existing_file
@secrets_option
def import_command(file: Path, secrets: Place | None) -> None:
    """Take in an export, in a profile that is not set up yet."""
    if secrets is None and not has_desktop():
        secrets = "file"
    passphrase = ask_secret("Passphrase")
    import_profile(Home.current(), file, passphrase, secrets, datetime.now(UTC))
    say_where_key_is(Home.current())
    echo("Imported, in shadow. Next: setup --yes, connect for each live account, then activate.")


@cli.command()
def recovery_key_command() -> None:
    """Show the key that opens the store if the keyring or key file is lost. Only at a terminal."""
    if not sys.stdout.isatty():
        raise ClickException(
            "The recovery key is shown only at a terminal, so that no log keeps it."
        )
    with profile() as runtime:
        key = recovery_key(runtime.store)
    echo(f"Keep this away from this machine:\n\n    {key}")


@cli.command()
@option("--fresh", is_flag=True, help="There is no recovery key: start with an empty store.")
@secrets_option
@yes_option
def recover_command(fresh: bool, secrets: Place | None, yes: bool) -> None:
    """Get going again after losing the store's key, by typing the recovery key."""
    home = Home.current()
    if not fresh:
        place = recover(home, ask_secret("Recovery key"), secrets)
        echo(f"The key is back, in {place}.")
        return
    if not yes:
        raise ClickException(
            "This would lose reminders, what was learned and what you closed. Add --yes."
        )
    start_afresh(home, secrets)
    echo(
        "Started afresh, in shadow. "
        "Sources are read again at the next sync; then run setup and activate."
    )


@cli.command()
def rotate_key() -> None:
    """Seal the store with a new key."""
    rotate(Home.current())
    echo(
        "The store has a new key, so the old recovery key no longer opens it. "
        "Run: hermes-proactive recovery-key"
    )


@cli.command()
@argument("person")
@yes_option
def forget_command(person: str, yes: bool) -> None:
    """Remove a person, by address or name, from everything. A resync does not bring them back."""
    with profile() as runtime:
        if not yes:
            traces = find_traces(runtime.store, person, runtime.owner.addresses)
            echo(f"This would forget {_describe(traces)}")
            raise ClickException(_NEEDS_YES)
        traces = forget(runtime, person)
    echo(f"Forgot {_describe(traces)}")


def _describe(traces: Traces) -> str:
    who = visible(", ".join(traces.terms))
    return (
        f"{who}:\n"
        f"mails: {traces.count(Section.LETTERS)}, "
        f"events: {traces.count(Section.EVENTS)}, "
        f"items: {traces.count(Section.ITEMS)}, "
        f"other records: {traces.count(Section.RECORDS)}; "
        "also the messages about them, and all earlier backups in the state folder."
    )


@cli.command()
def uninstall_command() -> None:
    """Remove the cron jobs, launchers and plugin. Your data stays, and `setup` brings them back."""
    home = Home.current()
    report = uninstall(home)
    echo("\n".join(report) or "Nothing was installed.")
    if home.store.exists():
        script = SHIPPED / "scripts" / "cli.py"
        echo(f"Your data stays. To delete it too: python3 {script} purge")


@cli.command()
@yes_option
def purge_command(yes: bool) -> None:
    """Remove everything of this skill's from the profile."""
    home = Home.current()
    if not yes:
        echo(_what_a_purge_removes(home))
        raise ClickException(_NEEDS_YES)
    for line in purge(home):
        echo(line)
    echo("Purged.")


def _what_a_purge_removes(home: Home) -> str:
    clauses = [f"This would remove {home.state} with its store, settings and backups"]
    binding = own_secrets(home)
    if binding is not None:
        clauses.append(f"the key and logins in {binding.secrets}")
    clauses.append("and the cron jobs, launchers, plugin and our entry in Hermes's memory.")
    return "; ".join(clauses)
