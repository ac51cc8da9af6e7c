"""From a message as five platforms deliver it, through Hermes's real adapters, to the next send."""

import os
from dataclasses import replace

import pytest

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.adapters.host import plugin
from hermes_proactive.adapters.host.facts import read_facts, write_facts
from hermes_proactive.adapters.host.hermes import Hermes
from hermes_proactive.adapters.host.survey import survey
from hermes_proactive.app import destination, mode
from hermes_proactive.model.home import Home
from hermes_proactive.wiring import open_runtime
from tests.support.adapters import CASTS, five_platforms
from tests.support.hermes import wait_for
from tests.support.profile import run_cli

pytestmark = [pytest.mark.hermes, pytest.mark.xdist_group("platforms")]
TURN_ON = {"discord": "/nudge on", "slack": "!nudge on", "matrix": "!nudge on"}


def enter(hermes, patch):
    """Give this process the scratch profile's variables, which keep Hermes on loopback."""
    for name in list(os.environ):
        if name != "PYTEST_CURRENT_TEST":
            patch.delenv(name)
    for name, value in hermes.variables.items():
        patch.setenv(name, value)


@pytest.fixture(scope="module")
def hermes(tmp_path_factory):
    with five_platforms(tmp_path_factory.mktemp("platforms")) as hermes:
        home = Home(hermes.home)
        with pytest.MonkeyPatch.context() as patch:
            enter(hermes, patch)
            # Set up for the console and joined to Hermes by hand, which is quicker.
            options = "--me dana@example.com --timezone UTC --channel console --secrets file"
            run_cli("setup", "--yes", *options.split())
            write_facts(home, replace(read_facts(home), hermes=hermes.executable))
            plugin.copy(home)
            hermes.found = survey(Hermes(hermes.executable, home))
        hermes.start_gateway()
        hermes.set_homes({name: cast.group for name, cast in CASTS.items()})
        yield hermes


def ask(hermes, platform, text, user, chat):
    seen = len(hermes.server.messages)
    hermes.say(platform, text, user, chat)
    return wait_for(lambda: [m.text for m in hermes.server.messages[seen:] if m.chat == chat])[0]


def test_this_hermes_lacks_nothing_that_we_use(hermes, monkeypatch):
    enter(hermes, monkeypatch)
    assert Hermes(hermes.executable, Home(hermes.home)).run_task("lacking") == []


@pytest.mark.parametrize("platform", CASTS)
def test_the_owner_alone_is_obeyed_and_written_to(hermes, platform, monkeypatch):
    enter(hermes, monkeypatch)
    cast = CASTS[platform]
    user, private_chat = cast.owner
    turn_on = TURN_ON.get(platform, "nudge on")
    hint = "!nudge" if turn_on.startswith("!") else "/nudge"
    home = Home(hermes.home)
    update_settings(home.config, {"channel": platform})
    with open_runtime(home) as runtime:  # as set-up leaves it
        mode.name_owner(runtime, platform, hermes.found.likely_owner(platform))
        assert destination.choose(runtime, lambda: hermes.found, is_moving=True).chat == cast.home

    hermes.say(platform, turn_on, *cast.stranger)
    assert f"{hint} on in our private chat" in ask(hermes, platform, turn_on, user, cast.group)
    with open_runtime(home) as runtime:
        assert not runtime.store.pin.get().chat_id

    assert ask(hermes, platform, turn_on, *cast.owner).startswith(f"On. {hint} help")
    run_cli("item", "add", f"R&D budget on {platform}", "tomorrow", "15:30")
    with open_runtime(home) as runtime:
        pin = runtime.store.pin.get()
        assert (pin.platform, pin.user_id, pin.chat_id) == (platform, user, private_chat)
        (number,) = [item.number for item in runtime.store.items.open() if platform in item.title]

    hermes.say(platform, f"drop {number}", *cast.stranger)
    assert ask(hermes, platform, f"drop {number}", user, cast.group) == "The agent has it."
    # Slack doubles a text that holds "&".
    assert "budget" in ask(hermes, platform, f"done {number} & {number}", *cast.owner)

    with open_runtime(home) as runtime:
        assert runtime.store.items.by_number(number).state == "settled"
        receipt = runtime.open_channel(runtime).send(f"The next nudge on {platform}")
    assert receipt.outcome == "sent"
    personal = [m for m in hermes.server.messages if f"on {platform}" in m.text]
    assert [message.chat for message in personal] == [private_chat] * 2
