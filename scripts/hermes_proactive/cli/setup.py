"""`setup` and `adopt`: make or repair the profile, its launchers, its plugin and its cron jobs."""

import itertools
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

import click
from click import echo, option

from hermes_proactive import wiring
from hermes_proactive.adapters.config_file import read_settings
from hermes_proactive.adapters.desktop.probe import has_desktop
from hermes_proactive.adapters.host import cron, plugin
from hermes_proactive.adapters.host.facts import read_facts
from hermes_proactive.adapters.host.hermes import Hermes, find_hermes
from hermes_proactive.adapters.host.survey import Survey
from hermes_proactive.adapters.profile import Place, create_profile
from hermes_proactive.adapters.store.database import read_binding
from hermes_proactive.app import destination, mode
from hermes_proactive.app.care.keys import rebind
from hermes_proactive.app.messages.gather import voice_of
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.stages import sync
from hermes_proactive.cli import interview
from hermes_proactive.cli.common import cli, warn, warn_of_late_digest
from hermes_proactive.cli.interview_sources import ask_sources
from hermes_proactive.cli.key_place import ask_if_no_place, say_where_key_is, secrets_option
from hermes_proactive.install import jobs, setup
from hermes_proactive.install.switch import setup_lock, switch_to_this_code
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.languages import language_codes
from hermes_proactive.model.outbox import Outcome
from hermes_proactive.model.pin import Destination
from hermes_proactive.model.platforms import CONSOLE, platform_of, split_channel
from hermes_proactive.model.settings import Settings
from hermes_proactive.replay.rehearse import rehearse, report

# For how long set-up reads the sources itself. The sync job reads the rest.
FIRST_READ_SECONDS = 120
UNATTENDED_FIRST_READ_SECONDS = 20


@cli.command()
@option("--yes", is_flag=True, help="Ask nothing.")
@option("--me", multiple=True, metavar="ADDR", help="Your mail address. Repeatable.")
@option("--timezone", metavar="TZ", help="Your time zone or city, such as Europe/Berlin.")
@option(
    "--language",
    type=click.Choice(language_codes(), case_sensitive=False),
    help="Of the messages.",
)
@option(
    "--mail",
    multiple=True,
    metavar="PATH",
    help="Add an mbox, a Maildir or .eml files. Repeatable.",
)
@option(
    "--calendar",
    multiple=True,
    metavar="PATH",
    help="Add an .ics file or a folder of them. Repeatable.",
)
@option(
    "--channel",
    metavar="PLATFORM",
    help="A Hermes platform such as telegram, PLATFORM:CHAT, or console.",
)
@option("--owner", metavar="USER_ID", help="Your user id on that platform.")
@secrets_option
@option(
    "--hermes",
    "executable",
    metavar="EXECUTABLE",
    help="Hermes's executable, if it is not on PATH.",
)
@option("--active", is_flag=True, help="Send from now on, without starting in shadow.")
def setup_command(
    yes: bool, secrets: Place | None, executable: str | None, active: bool, **options: Any
) -> None:
    """Set up the profile in HERMES_HOME, or repair it.

    --yes first needs --me, and --timezone and --channel unless Hermes knows them. What you leave
    out stays as it is.
    """
    home = Home.current()
    hermes = find_hermes(home, executable)
    found = setup.survey_for_setup(hermes)

    answers = setup.Answers(**options)
    if found and not home.config.exists():
        answers = setup.with_what_hermes_knows(answers, found)
    if not yes:
        answers = interview.ask_basics(home, answers, hermes, found)
    settings = setup.settings_with(answers, home)
    setup.check_channel(home, settings.channel, hermes, found)
    is_moving = setup.is_moving(home, settings.channel)
    warn_of_late_digest(settings)
    _create_profile(home, settings, secrets, may_ask=not yes)

    with wiring.open_runtime(home) as runtime:
        is_new_owner = _name_owner(runtime, answers.owner, found)
        _choose_destination(runtime, found, is_moving=is_moving, is_new_owner=is_new_owner)
        if yes:
            _first_read(runtime, UNATTENDED_FIRST_READ_SECONDS)
        else:
            if read_facts(home) is None:
                interview.offer_recovery_key(runtime.store)
            ask_sources(runtime)
            _first_read(runtime, FIRST_READ_SECONDS)
        if active:
            mode.activate(runtime)
        _install(home, runtime.settings, hermes)
        _show_mode(runtime)
        if hermes and runtime.settings.channel != CONSOLE:
            _next_steps_in_chat(runtime, hermes, found)
        else:
            _next_steps_at_console(home, hermes, is_active=runtime.store.mode.active)


def _create_profile(
    home: Home, settings: Settings, given_place: Place | None, *, may_ask: bool
) -> None:
    """Make the key, the store and the settings, and say where they are."""
    has_key = home.store.exists()
    place = setup.wanted_key_place(home, given_place, desktop=has_desktop())
    if may_ask:
        place = ask_if_no_place(home, place)
    with setup_lock(home):
        key_place = create_profile(home, settings, place)

    echo(f"Settings: {home.config}")
    say_where_key_is(home)
    actual_place = "keyring" if key_place == "keyring" else "file"
    if has_key and given_place and given_place != actual_place:
        warn("--secrets counts only the first time. The key stays where it is.")


def _name_owner(runtime: Runtime, given: str | None, found: Survey | None) -> bool:
    """Record whom to expect. True if they replace somebody, which a guess never does."""
    channel = runtime.settings.channel
    platform, _chat = split_channel(channel)
    pin = mode.pinned_owner(runtime.store)
    is_known = pin is not None and pin.platform == platform

    name = given
    if not name and found and not is_known:
        name = found.likely_owner(channel)
    if not name:
        return False
    return mode.name_owner(runtime, platform, name.strip())


def _choose_destination(
    runtime: Runtime, found: Survey | None, *, is_moving: bool, is_new_owner: bool
) -> None:
    """Record where messages go. A chat that is recorded stays until the owner moves it."""
    if runtime.settings.channel == CONSOLE:
        return
    chosen = destination.recorded(runtime)
    has_found_none = chosen is not None and not chosen.chat and not chosen.is_withdrawn
    if is_new_owner and not is_moving:
        destination.withdraw(runtime)  # it was the former owner's
    elif is_moving or has_found_none:
        destination.choose(runtime, lambda: found, is_moving=is_moving)
    else:
        destination.current(runtime)


def _first_read(runtime: Runtime, seconds: float) -> None:
    """Read the sources for a while, and say how each one went."""
    if not runtime.sources:
        echo("There is nothing to read yet. Add a source with `connect`, --mail or --calendar.")
        return
    progress_bar = click.progressbar(
        itertools.count(),
        label="Reading",
        show_pos=True,
        hidden=not sys.stdout.isatty(),
    )
    with progress_bar:
        sync.run(
            runtime,
            wait_seconds=seconds,
            seconds=seconds,
            progress=lambda _, count: progress_bar.update(count),
        )
        progress_bar.finish()
        progress_bar.render_progress()

    for source in runtime.sources:
        health = runtime.store.health.get(source.key)
        if health and health.code:
            warn(f"{source.label} cannot be read. {health.cause} {health.fix}".strip())
        elif health and health.complete:
            echo(f"Read {source.label}.")
        else:
            echo(f"Read {source.label} in part; the sync job goes on with it.")


def _install(home: Home, settings: Settings, hermes: Hermes | None) -> None:
    """Put the launchers in place and, where there is a Hermes, the jobs and the plugin."""
    with setup_lock(home):
        switch_to_this_code(home, settings, hermes)
        if hermes:
            has_presence = has_desktop() or bool(settings.presence.activitywatch_port)
            _register_jobs(hermes, has_presence=has_presence)
            plugin.enable(hermes)
            echo("The plugin, which answers your replies, is enabled.")
        else:
            echo("Hermes was not found, so nothing is scheduled. One tick by hand:")
            _show_command([sys.executable, str(jobs.launcher_path(home, "sync"))])
    facts = read_facts(home)
    if facts and facts.command:
        echo(f"The command line is now {facts.command}. Keep its folder on PATH.")


def _register_jobs(hermes: Hermes, *, has_presence: bool) -> None:
    echo("Jobs, which run while Hermes's gateway does:")
    for job in jobs.wanted_jobs(hermes.home, desktop=has_presence):
        cron.register(hermes, job)
        _show_command(["hermes", *job.create_arguments(), "-p", hermes.profile])


def _show_command(words: list[str]) -> None:
    """Print a command as it would be typed on this system."""
    if os.name == "nt":
        echo(f"  {subprocess.list2cmdline(words)}")
    else:
        echo(f"  {shlex.join(words)}")


def _show_mode(runtime: Runtime) -> None:
    """Say whether it is on. In shadow, first show what it would have said."""
    settings = runtime.settings
    if runtime.store.mode.active:
        echo(f"It is on, and sends to {settings.channel}.")
        return
    if runtime.sources:
        rehearsal = rehearse(runtime, settings)
        echo(f"\nOver the last two weeks:\n{report(rehearsal, settings)}\n")
    echo("It is in shadow, and sends no nudges.")


def _next_steps_at_console(home: Home, hermes: Hermes | None, *, is_active: bool) -> None:
    if hermes:
        output = home.root / "cron" / "output"
        warn(f"Under cron, the console is the unencrypted files in {output}.")
    if not is_active:
        echo("Look at `list` and `why`, then run `activate`.")


def _next_steps_in_chat(runtime: Runtime, hermes: Hermes, found: Survey | None) -> None:
    """Say what the gateway needs and, in shadow, send the message that asks for /nudge on."""
    chosen = destination.recorded(runtime) or Destination(runtime.settings.channel)
    is_running = found is None or found.gateway is not None
    is_loaded = found is not None and plugin.is_loaded(runtime.home, found.gateway)
    is_active = runtime.store.mode.active

    problem = found and found.problem_with(chosen)
    if problem:
        warn(str(problem))
    elif found is None:
        warn("Hermes did not say how it is set up. Run `doctor`.")
    if chosen.target and not problem and not is_active:
        text = voice_of(runtime).say("setup.welcome", loaded=is_loaded, running=is_running)
        _send_welcome(runtime, text)

    if not is_loaded:
        verb = "start"
        if is_running:
            verb = "restart"
        echo(f"To load the plugin, {verb} the gateway: hermes -p {hermes.profile} gateway {verb}")
    if not is_active or not chosen.chat or mode.pinned_owner(runtime.store) is None:
        command = platform_of(chosen.channel).command
        echo(f"Then send {command} on to Hermes in your private chat.")


def _send_welcome(runtime: Runtime, text: str) -> None:
    target = runtime.settings.channel
    channel = runtime.open_channel(runtime)
    receipt = setup.send_once(runtime.store, channel, f"welcome:{target}", text)
    if receipt and receipt.outcome != Outcome.SENT:
        warn(f"A first message to {target} may not have arrived ({receipt.reason}). Run `doctor`.")


@cli.command()
def adopt() -> None:
    """Take over a profile that was moved or renamed.

    A copy is refused while the original exists.
    """
    home = Home.current()
    _refuse_a_copy(home)
    settings = read_settings(home.config)
    rebind(home)
    _install(home, settings, find_hermes(home))
    echo("The store belongs to this profile now. Restart its gateway.")


def _refuse_a_copy(home: Home) -> None:
    binding = read_binding(home.store)
    original = Home(Path(binding.home).resolve())
    if original.root == home.root or not original.store.exists():
        return
    if read_binding(original.store).profile == binding.profile:
        raise Problem(
            "original_exists",
            original=original.root,
            original_state=original.state,
            state=home.state,
        )
