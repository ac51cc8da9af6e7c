import json
import os
import sys

import pytest

from hermes_proactive.adapters.host.channel import Console, HermesChannel, read_receipt
from hermes_proactive.adapters.host.facts import Facts, write_facts
from hermes_proactive.model.home import Home
from hermes_proactive.model.pin import Destination
from hermes_proactive.model.ports import Receipt
from tests.support.hermes import real_hermes

TOPIC = Destination("ntfy", "t")


@pytest.mark.parametrize(
    ("error", "outcome"),
    [
        ("Platform 'telegram' is not configured. Set up credentials", "not_sent"),
        ("Unknown platform: telgram", "not_sent"),
        ("No home channel set for ntfy to determine where to send the message.", "not_sent"),
        ("ntfy standalone send failed: All connection attempts failed", "not_sent"),
        (
            "Telegram send failed: httpx.ConnectError: "
            "[Errno -3] Temporary failure in name resolution",
            "not_sent",
        ),
        ("Telegram send failed: Forbidden: bot was blocked by the user", "not_sent"),
        ("Telegram send failed: Timed out", "unknown"),
        ("ntfy HTTP 502: Bad Gateway", "unknown"),
        ("ntfy HTTP 502: upstream said: Connection refused", "unknown"),
        ("ntfy standalone send failed: Server disconnected without sending a response.", "unknown"),
        ("Slack API error: channel_not_found", "not_sent"),
        ("Slack API error: invalid_auth", "not_sent"),
        ("Slack API error: not_in_channel", "not_sent"),
        ("Slack API error: ratelimited", "not_sent"),
        ("Slack API error: internal_error", "unknown"),
        ('WhatsApp bridge error (503): {"error":"Not connected to WhatsApp"}', "not_sent"),
        ('WhatsApp bridge error (500): {"error":"Timed Out"}', "unknown"),
        ("WeCom: failed to connect - unknown error", "not_sent"),
        ("WeCom send failed: Timeout sending message to WeCom", "unknown"),
        ("QQBot send failed: channel=404 c2c=400 group=400", "not_sent"),
        ("QQBot send failed: channel=404 c2c=504 group=400", "unknown"),
        ("QQBot token request failed: 500", "not_sent"),
        ("Weixin send failed: iLink sendmessage rate limited: ret=-2 errcode=None", "not_sent"),
        ("Email send failed: (535, b'5.7.8 Username and Password not accepted')", "not_sent"),
        ("Email send failed: {'dana@example.com': (550, b'No such user')}", "not_sent"),
        ("Email send failed: Connection unexpectedly closed", "unknown"),
        ("Matrix connect failed", "not_sent"),
        ("something new", "unknown"),
    ],
)
def test_only_a_certain_refusal_allows_another_try(error, outcome):
    assert read_receipt(1, json.dumps({"error": error}, indent=2)).outcome == outcome


def test_exit_zero_alone_is_not_success():
    assert read_receipt(0, "").outcome == "unknown"
    assert read_receipt(0, '{"success": true, "skipped": true}').outcome == "not_sent"


def test_the_answer_is_found_among_other_output():
    output = '{plugin} loaded\n{\n  "success": true,\n  "message_id": 7\n}\nbye\n'
    assert read_receipt(0, output) == Receipt("sent", message_id="7")


def test_the_console_prints(capsys):
    assert Console().send("안녕").outcome == "sent"
    assert capsys.readouterr().out == "안녕\n\n"


def record(home, executable):
    home.create()
    write_facts(home, Facts(str(home.root), sys.executable, "", str(executable)))
    return home


def test_without_hermes_nothing_was_sent(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    home = record(Home.current(), tmp_path / "gone")
    assert HermesChannel(home, TOPIC).send("Hello") == Receipt("not_sent", "no_hermes")


def test_a_send_that_hangs_is_unknown(program):
    slow = program("hermes", "time.sleep(60)")
    assert HermesChannel(record(Home.current(), slow), TOPIC, 0.2).send("Hello") == Receipt(
        "unknown", "timeout"
    )


def channel_to(hermes, monkeypatch):
    for name in list(os.environ):
        monkeypatch.delenv(name)
    for name, value in hermes.variables.items():
        monkeypatch.setenv(name, value)
    return HermesChannel(record(Home(hermes.home), hermes.executable), TOPIC)


@pytest.mark.hermes
def test_real_hermes_gives_three_outcomes_whatever_its_sticky_profile(tmp_path, monkeypatch):
    with real_hermes(tmp_path) as hermes:
        (hermes.root / "profiles" / "other").mkdir(parents=True)
        (hermes.root / "active_profile").write_text("other")
        channel, outcomes = channel_to(hermes, monkeypatch), []
        for hermes.server.delivery in ("up", "down", "lossy"):
            outcomes.append(channel.send(f"--help 견적 {hermes.server.delivery}").outcome)
    assert outcomes == ["sent", "not_sent", "unknown"]
    assert [message.text for message in hermes.server.messages] == [
        "--help 견적 up",
        "--help 견적 lossy",
    ]
