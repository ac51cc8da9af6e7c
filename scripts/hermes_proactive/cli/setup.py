"""Make or repair the profile, its launchers, its plugin and its cron jobs."""

import itertools
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any, get_args

import click
from click import echo, option

from hermes_proactive import wiring
from hermes_proactive.adapters.config_file import read_settings
from hermes_proactive.adapters.desktop.probe import has_desktop
from hermes_proactive.adapters.host import cron, plugin
from hermes_proactive.adapters.host.facts import read_facts
from hermes_proactive.adapters.host.hermes import Hermes, find_hermes
from hermes_proactive.adapters.host.inner import Survey, survey
from hermes_proactive.adapters.profile import Place, create_profile, key_folder
from hermes_proactive.adapters.store.database import read_binding
from hermes_proactive.app import mode
from hermes_proactive.app.care.keys import rebind
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.stages import sync
from hermes_proactive.cli import interview
from hermes_proactive.cli.common import cli, warn
from hermes_proactive.install import jobs, setup
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.people import Language
from hermes_proactive.model.settings.model import Settings
from hermes_proactive.replay.rehearse import rehearse, report
from hermes_proactive.rules.wording.compose import voice_of


@cli.command()
@option("--yes", is_flag=True, help="Ask nothing.")
@option("--me", multiple=True, metavar="ADDR", help="Your mail address. Repeatable.")
@option("--timezone", metavar="TZ", help="Your time zone, such as Europe/Berlin.")
@option(
    "--language",
    type=click.Choice(get_args(Language), case_sensitive=False),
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
@option(
    "--secrets",
    type=click.Choice(get_args(Place)),
    help="Default: the keyring, if cron can reach it.",
)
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

    --yes first needs --me, and --timezone and --channel unless Hermes knows them. What you leave out stays as it is.
    """
    home, answers = Home.current(), setup.Answers(**options)
    hermes = find_hermes(home, executable)
    found = survey(hermes)
    if not home.config.exists():
        answers = setup.with_found(answers, found)
    if not yes:
        answers = interview.ask_basics(home, answers, found)
    settings = setup.settle_settings(home, answers)
    setup.check_channel(settings.channel, hermes, found)
    with setup.alone(home):
        wish = setup.settle_secrets(home, secrets, desktop=has_desktop())
        place = create_profile(home, settings, wish, key_folder(home))
    where = (
        "the system keyring" if place == "keyring" else f"the file {place}, which only you can read"
    )
    echo(f"Settings: {home.config}\nKey: in {where}. The store cannot be opened without it.")
    if secrets and (secrets == "keyring") != (place == "keyring"):
        warn("--secrets counts only the first time. The key stays where it is.")
    with wiring.open_runtime(home) as runtime:
        _pin(runtime, answers.owner, found)
        if not yes:
            if not read_facts(home):
                interview.offer_recovery_key(runtime)
            interview.ask_sources(runtime)
        _first_read(runtime, 20 if yes else 120)
        if active:
            mode.activate(runtime)
        install(home, runtime.settings, hermes)
        _finish(runtime, hermes, found)


def _pin(runtime: Runtime, given: str | None, found: Survey | None) -> None:
    channel, pin = runtime.settings.channel, mode.pinned_owner(runtime.store)
    platform = channel.partition(":")[0]
    if owner := given or (
        found and not (pin and pin.platform == platform) and found.owner(channel)
    ):
        mode.pin_owner(runtime, platform, owner.strip())


def _first_read(runtime: Runtime, seconds: float) -> None:
    if not runtime.sources:
        echo("There is nothing to read yet. Add a source with `connect`, --mail or --calendar.")
        return
    with click.progressbar(
        itertools.count(), label="Reading", show_pos=True, hidden=not sys.stdout.isatty()
    ) as bar:
        sync.run(
            runtime,
            wait_seconds=seconds,
            seconds=seconds,
            progress=lambda _, count: bar.update(count),
        )
        bar.finish()
        bar.render_progress()
    for source in runtime.sources:
        health = runtime.store.health.get(source.key)
        if health and health.code:
            warn(f"{source.label} cannot be read. {health.cause} {health.fix}".strip())
        else:
            rest = "" if health and health.complete else " in part; the sync job goes on with it"
            echo(f"Read {source.label}{rest}.")


def install(home: Home, settings: Settings, hermes: Hermes | None) -> None:
    with setup.alone(home):
        jobs.switch_to_this_code(home, settings, hermes)
        if hermes:
            echo("Jobs, which run while Hermes's gateway does:")
            for job in jobs.wanted_jobs(
                home, desktop=has_desktop() or bool(settings.presence.activitywatch_port)
            ):
                cron.register(hermes, job)
                echo(f"  {_typed(['hermes', *job.create_arguments(), '-p', hermes.profile])}")
            plugin.enable(hermes)
            echo("The plugin, which answers your replies, is enabled.")
        else:
            echo("Hermes was not found, so nothing is scheduled. One tick by hand:")
            echo(f"  {_typed([sys.executable, str(jobs.launcher_path(home, 'sync'))])}")
    if (facts := read_facts(home)) and facts.command:
        echo(f"The command line is now {facts.command}. Keep its folder on PATH.")


def _finish(runtime: Runtime, hermes: Hermes | None, found: Survey | None) -> None:
    home, settings, active = runtime.home, runtime.settings, runtime.store.mode.active
    if not active and runtime.sources:
        echo(f"\nOver the last two weeks:\n{report(rehearse(runtime, settings), settings)}\n")
    echo(
        f"It is on, and sends to {settings.channel}."
        if active
        else "It is in shadow, and sends no nudges."
    )
    if not hermes or settings.channel == "console":
        if hermes:
            warn(
                f"Under cron, the console is the unencrypted files in {home.root / 'cron' / 'output'}."
            )
        if not active:
            echo("Look at `list` and `why`, then run `activate`.")
        return
    gateway = found.gateway if found else None
    if not (loaded := plugin.is_loaded(home, gateway)):
        verb = "start" if found and not gateway else "restart"
        echo(
            f"The gateway must {verb} to load the plugin: hermes -p {hermes.profile} gateway {verb}"
        )
    if fault := found and found.fault(settings.channel):
        warn(f"{fault} Then run set-up again.")
    elif not active:
        text = voice_of(runtime).say("setup.welcome", loaded=loaded)
        receipt = setup.send_once(runtime, f"welcome:{settings.channel}", text)
        if receipt and receipt.outcome != "sent":
            warn(
                f"A first message to {settings.channel} may not have arrived ({receipt.reason}). Run `doctor`."
            )
    if not (active and mode.pinned_owner(runtime.store)):
        echo("Then send /nudge on to Hermes in your private chat.")


def _typed(words: list[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


@cli.command()
def adopt() -> None:
    """Take over a profile that was moved or renamed. A copy is refused while the original exists."""
    home = Home.current()
    binding, settings = read_binding(home.store), read_settings(home.config)
    old = Home(Path(binding.home).resolve())
    if (
        old.root != home.root
        and old.store.exists()
        and read_binding(old.store).profile == binding.profile
    ):
        cause = f"The original is still in {old.root}, and two copies would say everything twice."
        raise Problem(
            "original_exists",
            cause,
            f"Delete {old.state} first, or delete {home.state} and run setup.",
        )
    rebind(home)
    install(home, settings, find_hermes(home))
    echo("The store belongs to this profile now. Restart its gateway.")
