import json
import os
import sys

import pytest

from hermes_proactive.adapters.host.channel import HermesChannel, open_channel, read_receipt
from hermes_proactive.adapters.host.facts import Facts, write_facts
from hermes_proactive.model.home import Home
from hermes_proactive.model.ports import Receipt
from tests.support.hermes import real_hermes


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
    assert open_channel(Home.current(), "console").send("안녕").outcome == "sent"
    assert capsys.readouterr().out == "안녕\n\n"


def record(home, executable):
    home.create()
    write_facts(home, Facts(str(home.root), sys.executable, "", str(executable)))
    return home


def test_without_hermes_nothing_was_sent(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    home = record(Home.current(), tmp_path / "gone")
    assert open_channel(home, "ntfy").send("Hello") == Receipt("not_sent", "no_hermes")


def test_a_send_that_hangs_is_unknown(program):
    slow = program("hermes", "time.sleep(60)")
    assert HermesChannel(record(Home.current(), slow), "ntfy", 0.2).send("Hello") == Receipt(
        "unknown", "timeout"
    )


def channel_to(hermes, monkeypatch):
    for name in list(os.environ):
        monkeypatch.delenv(name)
    for name, value in hermes.variables.items():
        monkeypatch.setenv(name, value)
    return open_channel(record(Home(hermes.home), hermes.executable), hermes.platform)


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
