"""Commands that look after a profile: its health, copies and keys, and its end."""

import sys
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

import click
from click import ClickException, argument, echo, option

from hermes_proactive import __version__
from hermes_proactive.adapters.desktop.probe import has_desktop
from hermes_proactive.adapters.profile import Place, own_binding
from hermes_proactive.adapters.store.copies import write_backup
from hermes_proactive.adapters.store.personal import Section
from hermes_proactive.app.care.archive import export_profile, import_profile
from hermes_proactive.app.care.backups import restore
from hermes_proactive.app.care.forget import find_traces, forget
from hermes_proactive.app.care.health import check
from hermes_proactive.app.care.keys import recover, recovery_key, rotate, start_afresh
from hermes_proactive.app.care.purge import own_secrets, purge
from hermes_proactive.cli.common import ask_secret, cli, emit, json_option, profile
from hermes_proactive.dashboard.server import Dashboard
from hermes_proactive.dashboard.view import look
from hermes_proactive.install.doctor import examine
from hermes_proactive.install.uninstall import uninstall
from hermes_proactive.model.home import Home
from hermes_proactive.model.shipped import SHIPPED
from hermes_proactive.rules.wording.neutral import visible

existing_file = argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
new_file = argument("file", type=click.Path(dir_okay=False, path_type=Path))
secrets_option = option(
    "--secrets", type=click.Choice(["keyring", "file"]), help="Where the key is to be kept."
)
yes_option = option("--yes", is_flag=True, help="Do it. Without this, only show what would go.")


def refuse_ours(file: Path, state: Path) -> None:
    if file.resolve().parent == state.resolve():
        raise click.BadParameter("choose a place outside the state folder", param_hint="FILE")


@cli.command()
@json_option
def status(as_json: bool) -> None:
    """Show how each part is doing. Exits 1 if a required one is not healthy."""
    parts = check(Home.current())
    for part in parts:
        if as_json:
            emit(asdict(part))
            continue
        state = click.style(
            f"{part.state:9}",
            fg="green" if part.state == "healthy" else "red" if part.failing else None,
        )
        echo(f"{part.part:11}{state} {visible(f'{part.reason} {part.name}')}")
        if advice := visible(f"{part.detail} {part.fix}"):
            echo(f"{'':21}{advice}")
    if failing := [part for part in parts if part.failing]:
        raise ClickException(
            visible(" ".join(f"{part.part}: {part.reason}. {part.fix}" for part in failing))
        )


@cli.command()
@option("--send", is_flag=True, help="Also send a test message.")
def doctor(send: bool) -> None:
    """Try each part for real, and name the fix for what fails. The output is safe to paste."""
    echo(f"hermes-proactive {__version__}")
    failing = False
    for part in examine(Home.current(), send=send):
        failing |= part.failing
        verdict = "ok" if part.state == "healthy" else "FAIL" if part.required else "warn"
        echo(
            f"{verdict:5}{part.part}{part.reason and ': '}{part.reason}{part.fix and '. '}{part.fix}"
        )
    raise SystemExit(int(failing))


@cli.command()
@option("--port", type=click.IntRange(0, 65535), default=0, help="By default, a free one.")
@option("--reveal", is_flag=True, help="Show names, subjects and messages.")
def dashboard(port: int, reveal: bool) -> None:
    """Serve a read-only page to this machine, until Ctrl+C."""
    own_binding(home := Home.current())
    with Dashboard(port, lambda: look(home, reveal)) as server, suppress(KeyboardInterrupt):
        echo(
            f"http://127.0.0.1:{server.server_address[1]}/\nOne-time code: {server.code[:4]}-{server.code[4:]}"
        )
        server.serve_forever()


@cli.command()
@new_file
def backup(file: Path) -> None:
    """Write a backup of the store. It is encrypted, and opens only with this profile's key."""
    with profile() as runtime:
        refuse_ours(file, runtime.home.state)
        write_backup(runtime.home.store, file, runtime.clock())
    echo(f"Backed up to {file}.")


@cli.command()
@existing_file
def restore_command(file: Path) -> None:
    """Go back to a backup. Nothing is sent or written again."""
    kept = restore(Home.current(), file, datetime.now(UTC))
    echo("Restored." + (f" The store that it replaced is kept as {kept}." if kept else ""))


@cli.command()
@new_file
def export_command(file: Path) -> None:
    """Write an archive under a passphrase, to move to another machine. It holds no logins."""
    with profile() as runtime:
        refuse_ours(file, runtime.home.state)
        export_profile(
            runtime.home,
            runtime.settings,
            file,
            ask_secret("Passphrase", twice=True),
            runtime.clock(),
        )
    echo(f"Exported to {file}. Once the other machine runs, purge this one.")


@cli.command()
@existing_file
@secrets_option
def import_command(file: Path, secrets: Place | None) -> None:
    """Take in an export, in a profile that is not set up yet."""
    place = secrets or (None if has_desktop() else "file")
    import_profile(Home.current(), file, ask_secret("Passphrase"), place, datetime.now(UTC))
    echo("Imported, in shadow. Next: setup --yes, connect for each live account, then activate.")


@cli.command()
def recovery_key_command() -> None:
    """Show the key that opens the store if the keyring or key file is lost. Only at a terminal."""
    if not sys.stdout.isatty():
        raise ClickException(
            "The recovery key is shown only at a terminal, so that no log keeps it."
        )
    with profile() as runtime:
        echo(f"Keep this away from this machine:\n\n    {recovery_key(runtime.store)}")


@cli.command()
@option("--fresh", is_flag=True, help="There is no recovery key: start with an empty store.")
@secrets_option
@yes_option
def recover_command(fresh: bool, secrets: Place | None, yes: bool) -> None:
    """Get going again after losing the store's key, by typing the recovery key."""
    if not fresh:
        echo(f"The key is back, in {recover(Home.current(), ask_secret('Recovery key'), secrets)}.")
    elif yes:
        start_afresh(Home.current(), secrets)
        echo(
            "Started afresh, in shadow. Sources are read again at the next sync; then run setup and activate."
        )
    else:
        raise ClickException(
            "This would lose reminders, what was learned and what you closed. Add --yes."
        )


@cli.command()
def rotate_key() -> None:
    """Seal the store with a new key."""
    rotate(Home.current())
    echo(
        "The store has a new key, so the old recovery key no longer opens it. Run: hermes-proactive recovery-key"
    )


@cli.command()
@argument("person")
@yes_option
def forget_command(person: str, yes: bool) -> None:
    """Remove a person, by address or name, from everything. A resync does not bring them back."""
    with profile() as runtime:
        found = (
            forget(runtime, person)
            if yes
            else find_traces(runtime.store, person, runtime.owner.addresses)
        )
    count = {section.value: found.count(section) for section in Section}
    echo(
        f"{'Forgot' if yes else 'This would forget'} {visible(', '.join(found.terms))}:\n"
        f"mails: {count['letters']}, events: {count['events']}, items: {count['items']}, "
        f"other records: {count['records']}; also the messages about them, and all earlier backups in the state folder."
    )
    if not yes:
        raise ClickException("Nothing was changed. Add --yes to do it.")


@cli.command()
def uninstall_command() -> None:
    """Remove the cron jobs, launchers and plugin. Your data stays, and `setup` brings them back."""
    home = Home.current()
    echo("\n".join(uninstall(home)) or "Nothing was installed.")
    if home.store.exists():
        echo(f"Your data stays. To delete it too: python3 {SHIPPED / 'scripts' / 'cli.py'} purge")


@cli.command()
@yes_option
def purge_command(yes: bool) -> None:
    """Remove everything of this skill's from the profile."""
    home = Home.current()
    if not yes:
        binding = own_secrets(home)
        echo(
            f"This would remove {home.state} with its store, settings and backups"
            + (f"; the key and logins in {binding.secrets}" if binding else "")
            + "; and the cron jobs, launchers, plugin and our entry in Hermes's memory."
        )
        raise ClickException("Nothing was changed. Add --yes to do it.")
    for line in purge(home):
        echo(line)
    echo("Purged.")
