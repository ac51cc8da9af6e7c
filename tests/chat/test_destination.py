"""Messages go to the recorded chat and nowhere else. Hermes is a stand-in, with no Python."""

import json

import pytest

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.app.mode import pin_owner
from hermes_proactive.chat.replies import respond
from hermes_proactive.install import launcher
from hermes_proactive.install.update import update
from hermes_proactive.model.home import Home
from hermes_proactive.model.replies import Incoming
from hermes_proactive.rules.replies.typed import typed_text
from hermes_proactive.wiring import open_runtime
from tests.support.profile import run_cli
from tests.support.programs import HERMES


class Host:
    def __init__(self):
        self.home = Home.current()

    def knows(self, **survey):
        (self.home.root / "survey.json").write_text(json.dumps(survey))

    def set_up(self, *options):
        usual = "--yes --me dana@example.com --timezone UTC --secrets file --active"
        return run_cli("setup", *usual.split(), *options)

    def say(self, text, platform, user, chat, **fields):
        with open_runtime(self.home) as runtime:
            answer = respond(runtime, Incoming(text, platform, user, chat, **fields))
        return answer and answer.parts[0]

    def next_target(self):
        """Where a nudge goes, or why it does not. A launcher's notice must do the same."""
        with open_runtime(self.home) as runtime:
            receipt = runtime.open_channel(runtime).send("Priya asked")
        notice = json.loads((self.home.state / "install.json").read_bytes())["notice"]
        of_launcher = launcher.recorded_target(str(self.home.state), notice)
        if receipt.outcome == "not_sent":
            assert of_launcher == ""
            return receipt.reason
        assert of_launcher == (self.home.root / "targets").read_text().splitlines()[-1]
        return of_launcher

    def as_an_earlier_release_left_it(self, channel):
        self.set_up("--channel", "ntfy")
        update_settings(self.home.config, {"channel": channel})
        (self.home.state / "destination.json").unlink()


@pytest.fixture
def host(program, monkeypatch):
    program("hermes", HERMES)
    monkeypatch.setattr("hermes_proactive.adapters.host.hermes.Hermes.python", None)
    monkeypatch.setattr("hermes_proactive.adapters.host.cron.register", lambda *_: None)
    return Host()


def test_neither_a_new_home_channel_nor_a_second_set_up_moves_it(host):
    host.knows(homes={"telegram": "42"})
    host.set_up()
    host.knows(homes={"telegram": "-99"})
    assert host.next_target() == "telegram:42"
    assert host.set_up("--channel", "telegram").exit_code == 0
    assert host.next_target() == "telegram:42"


def test_the_owner_moves_it_by_naming_a_chat_or_by_saying_on_there(host):
    host.knows(homes={"matrix": "!a:x.org", "signal": "+15550100001"})
    host.set_up("--channel", "matrix")
    assert host.say("!nudge on", "matrix", "@dana:x.org", "!a:x.org").startswith("On. !nudge help")
    host.set_up("--channel", "matrix:!b:x.org")
    assert host.next_target() == "matrix:!b:x.org"
    assert host.say("!nudge on", "matrix", "@tom:x.org", "!b:x.org") is None
    host.say("!nudge on", "matrix", "@dana:x.org", "!c:x.org")
    assert host.next_target() == "matrix:!c:x.org"
    update_settings(host.home.config, {"channel": "signal"})
    assert host.next_target() == "signal:+15550100001"


def test_a_home_channel_that_the_gateway_knows_to_be_shared_gets_nothing(host):
    host.knows(homes={"discord": "900"}, groups={"discord": ["900"]}, users={"discord": ["Dana_K"]})
    assert "Send /nudge on" in host.set_up().stderr
    assert host.next_target() == "no_private_chat"
    assert "--owner 12" in host.say("/nudge on", "discord", "12", "512", aliases=["tom"])
    host.say("/nudge on", "discord", "11", "511", aliases=["dana_k"])
    host.set_up("--owner", "Dana_K")
    assert host.next_target() == "discord:511"


def test_a_former_owner_gets_nothing_more(host):
    host.set_up("--channel", "telegram")
    host.say("/nudge on", "telegram", "4242", "4242")
    host.set_up("--owner", "7")
    assert host.next_target() == "no_private_chat"
    host.set_up()
    assert host.next_target() == "no_private_chat"
    host.say("/nudge on", "telegram", "7", "7")
    assert host.next_target() == "telegram:7"


@pytest.mark.parametrize(
    ("platform", "chat"),
    [("mattermost", "k3j5h"), ("signal", "9d0652a3-dcc3-4d11-975f-74d61598733f"), ("new", "c1")],
)
def test_a_chat_that_cannot_be_addressed_must_still_be_the_home_channel(host, platform, chat):
    host.knows(homes={platform: chat})
    host.set_up()
    assert host.next_target() == platform
    host.knows(homes={platform: "town-square"})
    assert host.next_target() == "home_moved"


@pytest.mark.parametrize(
    ("channel", "pinned_chat", "home_chat", "target"),
    [
        ("discord", "511", "900", "discord:511"),
        ("discord:900", "511", "900", "discord:511"),
        ("telegram:42:7", "42", "42", "telegram:42:7"),
        ("telegram", "", "42", "telegram:42"),
        ("telegram", "", "-99", "no_private_chat"),
        ("slack", "G0000000THREE", "G0000000THREE", "no_private_chat"),
        ("dingtalk", "cid1", "cid1", "only_groups"),
    ],
)
def test_an_upgrade_records_it(host, channel, pinned_chat, home_chat, target):
    host.as_an_earlier_release_left_it(channel)
    platform = channel.partition(":")[0]
    with open_runtime(host.home) as runtime:
        pin_owner(runtime, platform, "dana", pinned_chat)
    host.knows(homes={platform: home_chat})
    update(host.home)
    host.knows(homes={platform: "77"})
    assert host.next_target() == target


@pytest.mark.parametrize(
    ("channel", "reason"),
    [("dingtalk", "can only post to a group"), ("slack:G0000000THREE", "is a group")],
)
def test_a_channel_that_cannot_be_private_is_refused_with_the_reason(host, channel, reason):
    assert reason in host.set_up("--channel", channel).stderr
    assert not host.home.config.exists()


def test_a_reply_by_mail_is_read_without_its_subject_and_history(host):
    me = "dana@example.com"
    host.knows(homes={"email": me})
    host.set_up()
    assert host.say(typed_text("email", "[Subject: hi]\n\nnudge on", None), "email", me, me)
    added = host.say("nudge add call the bank tomorrow 9:00\n\n-- \nDana", "email", me, me)
    assert "Dana" not in added
    quoted = "".join(f"> {line}\n" for line in added.splitlines())
    attribution = "On Mon, 1 Mar 2027 at 09:00, Hermes <h@example.com> wrote:"
    reply = f"Done\r\n\r\nBest,\r\nDana\r\n\r\n{attribution}\r\n{quoted}"
    assert "bank" in host.say(reply, "email", me, me, quoted_id="<1@example.com>")
    with open_runtime(host.home) as runtime:
        assert not runtime.store.items.open()


def test_slacks_own_text_is_read_as_it_was_typed():
    own = "<@U1> draft 4 R&amp;D &lt;3: <mailto:a@b.org|a@b.org>, <https://b.org/?x=1&amp;y=2>"
    assert typed_text("slack", "doubled", own) == "draft 4 R&D <3: a@b.org, https://b.org/?x=1&y=2"
