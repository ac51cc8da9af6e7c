"""The plugin in a real Hermes gateway, over Telegram's adapter."""

import json
import shutil
import threading
import time
from contextlib import contextmanager
from dataclasses import replace

import pytest

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.adapters.host import plugin
from hermes_proactive.adapters.host.facts import read_facts, write_facts
from hermes_proactive.adapters.host.hermes import Hermes
from hermes_proactive.adapters.host.language_model import HermesModel
from hermes_proactive.model.home import Home
from hermes_proactive.model.shipped import SHIPPED
from tests.install.test_real_loop import NAME, THING, afternoon_zone, write_thread
from tests.support.chat import OWNER, STRANGER
from tests.support.hermes import real_hermes, wait_for

pytestmark = [pytest.mark.hermes, pytest.mark.xdist_group("gateway")]
COLLEAGUE = 5151  # Hermes lets them in, but they are not the owner


@pytest.fixture(scope="module")
def hermes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gateway")
    with real_hermes(folder, "telegram") as hermes:
        with (hermes.home / ".env").open("a") as file:
            file.write(f"TELEGRAM_ALLOWED_USERS={OWNER},{COLLEAGUE}\n")
        options = [
            "--me",
            "dana@example.com",
            "--timezone",
            afternoon_zone(),
            "--mail",
            write_thread(folder / "m"),
        ]
        # Set up for the console and joined to Hermes by hand: it is quicker, and no job runs by
        # itself.
        hermes.proactive("setup", "--yes", *options, "--channel", "console")
        home, config = Home(hermes.home), hermes.home / "config.yaml"
        update_settings(home.config, {"digest.at": "20:00", "channel": "telegram"})
        write_facts(home, replace(read_facts(home), hermes=hermes.executable))
        plugin.copy(home)
        config.write_text(
            json.dumps(json.loads(config.read_text()) | {"plugins": {"enabled": [plugin.NAME]}})
        )
        hermes.start_gateway()
        assert ask(hermes, "/nudge on").startswith("On.")
        with (hermes.home / ".env").open("a") as file:
            file.write("TELEGRAM_HOME_CHANNEL=-99\n")  # as /sethome does in a group
        hermes.call(hermes.python, SHIPPED / "scripts" / "sync.py")
        hermes.nudge = hermes.server.messages[-1]
        assert THING in hermes.nudge.text
        yield hermes


def ask(hermes, text, *, ending="", **options):
    """The next message to that chat which ends so."""
    seen, chat = (
        len(hermes.server.messages),
        str(options.get("chat") or options.get("sender", OWNER)),
    )
    hermes.server.say(text, **options)

    def answers():
        return [
            m.text
            for m in hermes.server.messages[seen:]
            if m.chat == chat and m.text.endswith(ending)
        ]

    return wait_for(answers, 60)[0]


def to_agent(hermes, text, **options):
    """What the model was given for this message."""
    seen = len(hermes.server.model_calls)
    ask(hermes, text, ending="The model answered.", **options)
    time.sleep(0.3)  # Hermes ends the turn after its answer
    return next(call for call in hermes.server.model_calls[seen:] if call.get("tools"))


def is_open(hermes):
    return NAME in ask(hermes, "/nudge")


@contextmanager
def model(hermes, answer):
    usual, hermes.server.model = hermes.server.model, answer
    yield
    hermes.server.model = usual


def test_the_gateway_announces_itself(hermes):
    assert int((hermes.state / "run" / "plugin").read_text()) == hermes.gateway.pid


def test_a_change_of_the_home_channel_redirects_nothing(hermes):
    assert hermes.nudge.chat == str(OWNER)


def test_replies_are_answered_without_the_model(hermes):
    calls = len(hermes.server.model_calls)
    assert NAME in ask(hermes, "Done!", reply_to=hermes.nudge)
    assert not is_open(hermes)
    assert NAME in ask(hermes, "/nudge undo")
    assert THING in ask(hermes, "why")
    assert len(hermes.server.model_calls) == calls


def test_the_owner_steers_without_the_model(hermes):
    calls = len(hermes.server.model_calls)
    assert ask(hermes, "due 1 today 23:58").startswith("Now due today at 23:58")
    assert ask(hermes, "tomorrow").startswith("Snoozed")
    assert "every day" in ask(hermes, "/nudge add take the pills daily at 23:59")
    day = ask(hermes, "/nudge today")
    assert day.index(NAME) < day.index("take the pills")
    ask(hermes, "/nudge undo\nundo\nundo")
    assert len(hermes.server.model_calls) == calls


def test_only_what_the_owner_typed_in_private_is_obeyed(hermes):
    hermes.server.say("done 1", sender=STRANGER)
    to_agent(
        hermes, "done 1", forward_origin={"type": "hidden_user", "date": 1, "sender_user_name": "X"}
    )
    to_agent(hermes, "done 1", edited=True, edit_date=int(time.time()))
    assert NAME not in json.dumps(to_agent(hermes, "done 1", sender=COLLEAGUE))
    assert "private" in ask(hermes, "/nudge on", chat=-99)
    assert is_open(hermes)


def test_free_talk_reaches_the_agent_with_what_was_said(hermes):
    request = to_agent(hermes, "book 1 table for two tonight")
    asked = json.dumps(request["messages"][-1])
    assert "book 1 table for two tonight" in asked and NAME in asked
    assert "nudges" in [tool["function"]["name"] for tool in request["tools"]]


def test_a_reply_is_answered_while_the_agent_is_mid_turn(hermes):
    thinking, release = threading.Event(), threading.Event()

    def slow(request):
        if request.get("tools"):
            thinking.set()
            release.wait(60)
        return "At last."

    with model(hermes, slow):
        hermes.server.say("write me an essay")
        assert thinking.wait(60)
        assert ask(hermes, "snooze 1").startswith("Snoozed")
        assert ask(hermes, "/nudge undo").startswith("Took back")
        release.set()
        wait_for(lambda: hermes.server.messages[-1].text == "At last.")


def test_a_broken_engine_answers_and_keeps_the_model_out(hermes):
    facts, calls = hermes.state / "install.json", len(hermes.server.model_calls)
    good = facts.read_text()
    for broken in ("python", "code"):
        facts.write_text(
            json.dumps(json.loads(good) | {broken: str(hermes.state / "gone"), "python": "gone"})
        )
        try:
            assert "doctor" in ask(hermes, "done 1", ending="doctor")
        finally:
            facts.write_text(good)
    assert not [call for call in hermes.server.model_calls[calls:] if call.get("tools")]


TOOL_CALLS = """
import json, sys
from gateway.session_context import set_session_vars
from model_tools import handle_function_call
for user, args in json.load(sys.stdin):
    set_session_vars(platform="telegram", chat_id=user, user_id=user)
    print(handle_function_call("nudges", args))
"""


def test_the_tool_serves_the_owner_alone_and_cannot_approve(hermes):
    owner, colleague = str(OWNER), str(COLLEAGUE)
    calls = [
        (colleague, {"verb": "list"}),
        (owner, {"verb": "go"}),
        (owner, {"verb": "done", "number": 1}),
    ]
    done = hermes.call(hermes.python, "-c", TOOL_CALLS, text=json.dumps(calls))
    other, approval, closed = map(json.loads, done.stdout.splitlines()[-3:])
    assert "error" in other and "error" in approval and NAME in closed["result"]
    assert "by the agent" in ask(hermes, "why 1")
    ask(hermes, "/nudge undo")
    assert is_open(hermes)


def test_a_cloned_profile_is_inert(hermes, tmp_path):
    shutil.copytree(plugin.SOURCE, tmp_path / "plugins" / "ours")
    (tmp_path / "proactive").mkdir()
    shutil.copy(hermes.state / "install.json", tmp_path / "proactive")
    script = "import runpy, sys; print(bool(runpy.run_path(sys.argv[1])['facts']()))"
    for copy, live in (
        (tmp_path / "plugins" / "ours", False),
        (hermes.home / "plugins" / "hermes-proactive", True),
    ):
        assert hermes.call(hermes.python, "-c", script, copy / "engine.py").stdout.strip() == str(
            live
        )


def test_the_model_is_given_the_text_and_nothing_else(hermes, monkeypatch):
    for name, value in hermes.variables.items():  # they keep Hermes on loopback
        monkeypatch.setenv(name, value)
    with model(hermes, lambda request: "Voilà.\n좋아요"):
        assert (
            HermesModel(Hermes(hermes.executable, Home(hermes.home))).complete("Réécris")
            == "Voilà.\n좋아요"
        )
    (request,) = [
        call for call in hermes.server.model_calls if call["messages"][-1]["content"] == "Réécris"
    ]
    assert len(request["messages"]) == 1 and not request.get("tools")
