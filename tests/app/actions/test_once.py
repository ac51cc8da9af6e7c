"""However the call goes wrong, at most one request reaches the server."""

import subprocess
import sys
import time
from dataclasses import replace
from datetime import UTC, datetime
from os import environ

import pytest

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.adapters.profile import secrets_of
from hermes_proactive.adapters.sources.google.login import load_login, write_secret
from hermes_proactive.adapters.writers import google as writer
from hermes_proactive.app.actions.ledger import void_all
from hermes_proactive.wiring import start_executor
from tests.support.mail import ME
from tests.support.writes import WRITES

pytestmark = pytest.mark.actions
DRAFT = "draft 1 Here it is: 400 euros."


def child(outbox_id, prelude=""):
    start = f"{prelude}\nimport hermes_proactive.executor.__main__"
    return subprocess.Popen(
        [sys.executable, "-c", start, str(outbox_id)], env={**environ, "PYTHONPATH": "scripts"}
    )


def notices(owner):
    return [text for text in owner.sent if "Send reply (" in text or "Save draft (" in text]


def save_only(owner):
    update_settings(owner.runtime.home.config, {"actions.send": False})
    owner.runtime.load_settings()


def test_the_real_child_sends_once_and_the_item_closes(asked):
    asked.runtime.start_executor = start_executor
    code = asked.code(DRAFT)
    assert asked.say(f"go {code}").startswith("Done")
    assert "wrong, used" in asked.say(f"go {code}")
    asked.sync(10)
    assert [call.scopes for call in asked.writes] == [("gmail.compose", "calendar.events")]
    assert not asked.runtime.store.items.open("reply_owed")
    assert not notices(asked)
    assert [
        (one.number, one.write.verb, one.state) for one in asked.runtime.store.proposals.all()
    ] == [(1, "send", "sent")]


FAULTS = {
    "dropped before": ({"drop": "before"}, False),
    "dropped after": ({"drop": "after"}, True),
    "time-out": ({"action": lambda _: time.sleep(1.2), "drop": "before"}, False),
    "500": ({"status": 500}, False),
    "503 after": ({"status": 503, "drop": "status"}, True),
    "408": ({"status": 408}, False),
    "307": ({"status": 307, "headers": {"Location": "send"}}, False),
    "308": ({"status": 308, "headers": {"Location": "send"}}, False),
    "a proxy's 403": ({"status": 403, "body": b"<html>Blocked</html>"}, False),
    "a portal's 200": ({"status": 200, "body": b"<html>Log in</html>"}, False),
}


@pytest.mark.parametrize(("fault", "arrived"), FAULTS.values(), ids=FAULTS)
def test_an_unknown_outcome_is_held_and_settled_only_by_reading(asked, monkeypatch, fault, arrived):
    asked.google.fail(WRITES, **fault)
    code = asked.code(DRAFT)
    with monkeypatch.context() as patch:
        patch.setattr(writer, "TIMEOUT", 1)
        assert asked.say(f"go {code}").startswith("Outcome unknown")
    assert "wrong, used" in asked.say(f"go {code}")
    assert "unconfirmed" in asked.say(DRAFT)
    for later in (5, 60, 5):
        asked.sync(later)
    (notice,) = notices(asked)
    assert notice.startswith("Done") if arrived else "Check it yourself" in notice
    assert asked.state == ("sent" if arrived else "unproven")
    assert len(asked.writes) == 1


def test_another_mail_of_the_owners_does_not_settle_it(asked):
    asked.google.fail(WRITES, drop="before")
    asked.do(DRAFT)
    asked.mail(
        "b",
        "Something else.",
        labels=("SENT",),
        sender=ME,
        to="priya@example.org",
        reply_to="a",
        hours_ago=0,
    )
    asked.sync(5)
    assert asked.state == "unknown"
    assert "Check it yourself" in asked.say("cancel 1")
    assert asked.code(DRAFT)


@pytest.mark.parametrize("status", [400, 401, 403, 429])
def test_a_refusal_is_final_and_the_text_can_be_approved_anew(asked, status):
    asked.google.fail(WRITES, status)
    assert asked.do(DRAFT).startswith("Not done")
    asked.sync(5)
    assert len(asked.writes) == 1 and not notices(asked)
    assert "400 euros" in asked.say("draft 1")


def test_a_lost_login_sends_nothing_and_names_the_fix(asked):
    secrets = secrets_of(asked.runtime.store.binding)
    del asked.google.grants[load_login(secrets, write_secret(ME)).refresh_token]
    assert "connect google --write" in asked.do(DRAFT)
    secrets.delete(write_secret(ME))
    assert "connect google --write" in asked.do(DRAFT)
    assert not asked.writes


def test_a_refused_connection_is_known_not_to_have_sent(asked):
    asked.google.fail(
        "token",
        action=lambda call: "compose" in call.body.decode() and asked.google.__exit__(),
        times=9,
    )
    assert asked.do(DRAFT).startswith("Not done")
    assert not asked.writes


def test_two_executors_at_once(asked):
    outbox_id = asked.queue(DRAFT)
    asked.google.fail(WRITES, action=lambda _: time.sleep(0.5))
    assert [one.wait(90) for one in [child(outbox_id), child(outbox_id)]] == [0, 0]
    assert (len(asked.writes), asked.state) == (1, "sent")


@pytest.mark.parametrize(
    ("moment", "send", "count"),
    [("before", True, 0), ("during", True, 1), ("after", True, 1), ("after", False, 1)],
)
def test_a_killed_executor_is_never_followed_by_a_second_write(asked, moment, send, count):
    """The last case is a draft that was created, but never recorded."""
    if not send:
        save_only(asked)
    outbox_id, prelude = asked.queue(DRAFT), ""
    if moment == "after":
        prelude = (
            "import os, hermes_proactive.app.actions.executor as executor\n"
            "executor._record = lambda *_: os._exit(9)"
        )
    else:
        asked.google.fail(
            "token" if moment == "before" else WRITES, action=lambda _: process.kill()
        )
    process = child(outbox_id, prelude)
    assert process.wait(90) != 0
    assert asked.state == "claimed"
    for later in (3, 5, 60):
        asked.sync(later)
    assert (len(asked.writes), asked.state) == (count, "sent" if count else "unproven")
    assert notices(asked)[-1].startswith("Done" if count else "Outcome unknown")


@pytest.mark.parametrize(("later", "count", "told"), [(5, 1, "Done"), (20, 0, "Not done")])
def test_an_executor_that_never_started_is_started_by_sync_unless_it_is_late(
    asked, later, count, told
):
    asked.queue(DRAFT)
    asked.sync(later)
    asked.sync(5)
    (notice,) = notices(asked)
    assert len(asked.writes) == count and notice.startswith(told)


def test_the_executor_checks_the_hash_again(asked):
    row = asked.runtime.store.proposals.get(asked.queue(DRAFT))
    asked.runtime.store.proposals.put(replace(row, write=replace(row.write, body="Something else")))
    asked.sync()
    assert (asked.writes, asked.state) == ([], "not_sent")


def test_the_executor_ignores_what_was_not_approved_whatever_the_clear_column_says(asked):
    asked.code(DRAFT)
    asked.runtime.store.execute("UPDATE outbox SET state = 'queued' WHERE lane = 'write'")
    asked.runtime.start_executor(asked.runtime, asked.runtime.store.proposals.all()[-1].id)
    assert not asked.writes


def test_nothing_from_a_backup_can_execute(asked):
    code = asked.code(DRAFT)
    void_all(asked.runtime.store, datetime.now(UTC))
    assert "wrong, used" in asked.say(f"go {code}")
    outbox_id = asked.queue(DRAFT)
    void_all(asked.runtime.store, datetime.now(UTC))
    asked.runtime.start_executor(asked.runtime, outbox_id)
    asked.sync(5)
    assert not asked.writes


def test_a_saved_draft_is_not_a_reply(asked):
    save_only(asked)
    assert asked.do(DRAFT).startswith("Done: Save draft")
    assert [call.name for call in asked.writes] == ["drafts.create"]
    assert asked.number("reply_owed") == 1
