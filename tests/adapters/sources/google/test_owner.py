"""From Google to the owner's chat, through the real store and jobs."""

import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from hermes_proactive.app.stages import sync
from hermes_proactive.model.items import Actor, ItemState
from tests.support.mail import ME, NOW, raw_mail
from tests.support.needs import ROOT
from tests.support.profile import run_cli

pytestmark = pytest.mark.google
HOUR, DAY, WORK = timedelta(hours=1), timedelta(1), "dana@work.example"
TOM = {"email": "tom@example.org", "displayName": "Tom"}


@pytest.fixture(autouse=True)
def _linked(google, profile):
    with profile.runtime() as runtime:
        google.link(runtime)


def tick(profile, later=timedelta(minutes=5)):
    """What the owner is sent."""
    profile.now += later
    profile.sent.clear()
    profile.run("sync", "gate", "deliver")
    return "\n".join(profile.sent)


def open_kinds(profile):
    with profile.runtime() as runtime:
        return [item.kind for item in runtime.store.items.open()]


def ask(account, to=ME):
    account.add(
        raw_mail("hello", "Hello.", sender=to, to="priya@example.org", sent_at=NOW - 200 * DAY),
        ["SENT"],
    )
    return account.add(raw_mail("ask", "Could you send the quote by 15:00 today?", to=to))


def answer(sender):
    return raw_mail(
        "answer", "Here it is: 4,200 EUR.", sender=sender, to="priya@example.org", reply_to="ask"
    )


def meeting(dana, key, response="accepted", hours=5):
    people = [TOM, {"email": ME, "self": True, "responseStatus": response}]
    dana.put_event(
        key, start=NOW + hours * HOUR, end=NOW + (hours + 1) * HOUR, organizer=TOM, attendees=people
    )


def test_a_request_is_told_once_with_its_link_even_after_a_resync(google, dana, profile):
    meeting(dana, "Review")
    dana.add(
        raw_mail("hi", "Hello.", sender=ME, to="priya@example.org", sent_at=NOW - 99 * DAY),
        ["SENT"],
    )
    tick(profile)
    key = ask(dana)
    link = f"https://mail.google.com/mail/?authuser=dana%40example.com#all/{key}"
    said = tick(profile) + tick(profile)
    assert said.count("Could you send the quote") == 1
    assert f"\n{link}" in said
    assert link in run_cli("why", "1").output
    dana.expire_history()
    dana.expire_sync_tokens()
    assert tick(profile, HOUR) == ""
    assert {404, 410} <= {call.status for call in google.log}


def test_two_weeks_offline_say_nothing_again(dana, profile):
    ask(dana)
    tick(profile)
    with profile.runtime() as runtime:
        runtime.store.items.save(
            runtime.store.items.open()[0].closed(ItemState.SETTLED, Actor.OWNER, NOW),
            Actor.OWNER,
            "done",
            NOW,
        )
    dana.expire_history()
    assert (tick(profile, 14 * DAY), open_kinds(profile)) == ("", [])


def test_a_draft_is_no_reply_but_mail_from_an_alias_is(dana, profile):
    dana.aliases = ["d@alias.example"]
    ask(dana)
    draft = dana.add(answer("d@alias.example"), ["DRAFT"])
    tick(profile)
    assert open_kinds(profile) == ["reply_owed"]
    dana.delete(draft)
    dana.add(answer("d@alias.example"), ["SENT"])
    tick(profile)
    assert open_kinds(profile) == []


def test_a_reply_from_the_other_account_settles_the_thread(google, dana, profile):
    with profile.runtime() as runtime:
        google.link(runtime, WORK)
    ask(dana)
    tick(profile)
    assert open_kinds(profile) == ["reply_owed"]
    google.account(WORK).add(answer(WORK), ["SENT"])
    tick(profile)
    assert open_kinds(profile) == []


def test_a_declined_event_makes_no_clash_and_a_cancellation_is_told(dana, profile):
    meeting(dana, "Review")
    meeting(dana, "Pitch", "declined")
    assert tick(profile) == ""
    dana.cancel_event("Pitch")
    dana.cancel_event("Review")
    said = tick(profile)
    assert said.startswith("a meeting with Tom, today at 18:00, is off your calendar\n")
    assert open_kinds(profile) == ["meeting_changed"]


def test_a_clash_links_to_its_event(dana, profile):
    tick(profile)
    meeting(dana, "Review")
    meeting(dana, "Pitch")
    assert "\nhttps://calendar.google.com/calendar/event?authuser=dana%40example.com&eid=" in tick(
        profile
    )


def test_a_lost_login_is_told_once_with_its_command(google, profile):
    tick(profile)
    google.end_logins()
    said = tick(profile)
    assert said.count(f"hermes-proactive connect google --account {ME}") == 1
    assert len(profile.sent) == 1
    assert tick(profile, 3 * HOUR) == ""


def test_throttling_backs_off_and_the_mailbox_is_not_fresh_meanwhile(google, dana, profile):
    ask(dana)
    google.fail("messages.get", 429, headers={"Retry-After": "600"}, skip=1)
    assert tick(profile) == ""
    google.log.clear()
    assert tick(profile) == ""
    assert {call.name for call in google.log} == {"token", "events.list"}
    assert "Priya" in tick(profile, timedelta(minutes=6))


def test_the_first_slice_already_lists_the_newest_request(dana, profile):
    for n in range(30):
        dana.add(raw_mail(f"m{n}", "For your information.", sent_at=NOW - DAY))
    ask(dana)
    with profile.runtime() as runtime:
        sync.run(runtime, seconds=0)
        assert not runtime.store.health.get(runtime.sources[-1].key).complete
    assert open_kinds(profile) == ["reply_owed"]


SYNC = """
from hermes_proactive import wiring
from hermes_proactive.app.stages import sync
from hermes_proactive.model.home import Home
with wiring.open_runtime(Home.current()) as runtime:
    print(len(runtime.sources), "googleapiclient" in __import__("sys").modules, flush=True)
    sync.run(runtime)
"""


def child(*command):
    variables = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT / "scripts"), str(ROOT)])}
    return subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True)


@pytest.mark.faults
def test_a_killed_backfill_loses_and_repeats_nothing(google, dana, profile):
    profile.now = datetime.now(UTC)
    for n in range(13):
        dana.add(
            raw_mail(
                f"m{n}",
                "Could you send the quote?",
                subject=f"Job {n}",
                sent_at=profile.now - n * HOUR,
            )
        )
    for route, skip in [("messages.get", 14), ("batch", 1), ("history.list", 0)]:
        google.fail(route, skip=skip, drop="before", action=lambda _: process.kill())
        with child(sys.executable, "-c", SYNC) as process:
            assert process.communicate(timeout=120)[0] == "2 False\n"
        assert process.returncode != 0
    google.log.clear()
    profile.run("sync")
    assert not google.calls("messages.get")
    assert open_kinds(profile) == ["reply_owed"] * 13
