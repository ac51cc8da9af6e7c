"""The world model on real files: identity, deletion, shadow, retention and its commands."""

import json
import shutil
from datetime import timedelta

import pytest

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.app.mode import activate
from hermes_proactive.app.world.sources import failure_of
from hermes_proactive.app.world.view import open_items
from hermes_proactive.jobs import run_job
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.items import Actor, ItemState
from hermes_proactive.rules.schedule import DAY
from tests.support.mail import ME, NOW, ics, mbox, raw_mail, vevent
from tests.support.profile import Profile, run_cli

TODAY = "Could you send the quote by 15:00 today?"


@pytest.fixture
def profile(tmp_path):
    return Profile(tmp_path)


def from_owner(name, body, **fields):
    return raw_mail(
        name,
        body,
        sender=ME,
        to="priya@example.org",
        **{"sent_at": NOW + timedelta(minutes=1)} | fields,
    )


def synced(profile, minutes=5):
    profile.now += timedelta(minutes=minutes)
    profile.run("sync")
    with profile.runtime() as runtime:
        return runtime.store.items.open()


def test_mail_that_is_moved_away_and_back_is_not_said_again(profile):
    key = profile.maildir.add(raw_mail("ask", TODAY))
    profile.maildir.add(from_owner("hello", "Thanks."))
    (before,) = synced(profile)
    profile.maildir.remove(key)
    assert synced(profile) == []
    profile.maildir.add(raw_mail("ask", TODAY))
    assert [item.number for item in synced(profile, 60)] == [before.number]
    assert len(profile.sent) == 1


def test_deleting_the_answer_reopens_nothing(profile):
    profile.maildir.add(raw_mail("ask"))
    key = profile.maildir.add(from_owner("answer", "Quote attached.", reply_to="ask"))
    synced(profile)
    profile.maildir.remove(key)
    assert synced(profile) == []


def test_a_closed_loop_stays_closed_and_a_later_request_is_a_new_one(profile):
    profile.maildir.add(raw_mail("ask"))
    (item,) = synced(profile)
    with profile.runtime() as runtime:
        runtime.store.items.save(
            item.closed(ItemState.SETTLED, Actor.OWNER, profile.now),
            Actor.OWNER,
            "done",
            profile.now,
        )
    profile.maildir.add(
        raw_mail("note", "The office is closed today.", reply_to="ask", sent_at=profile.now)
    )
    assert synced(profile) == []
    profile.maildir.add(
        raw_mail("more", "Could you send the invoice too?", reply_to="ask", sent_at=profile.now)
    )
    (new,) = synced(profile)
    assert (new.quote, new.due) == ("Could you send the invoice too?", None)
    assert new.number != item.number


def test_threads_that_turn_out_to_be_one_keep_one_item(profile):
    profile.maildir.add(raw_mail("first"))
    profile.maildir.add(raw_mail("third", reply_to="second", sent_at=NOW + timedelta(minutes=2)))
    assert len(synced(profile)) == 2
    profile.maildir.add(
        raw_mail("second", "One more detail.", reply_to="first", sent_at=NOW + timedelta(minutes=1))
    )
    assert len(synced(profile)) == 1


def test_a_missing_mailbox_is_stale_rather_than_empty(profile, tmp_path):
    profile.maildir.add(raw_mail("ask"))
    synced(profile)
    shutil.move(tmp_path / "mail", tmp_path / "unmounted")
    assert len(synced(profile)) == 1
    assert "not up to date" in run_cli("why").output


def test_a_source_taken_out_of_the_settings_closes_its_items(profile):
    profile.maildir.add(raw_mail("ask"))
    synced(profile)
    update_settings(profile.home.config, {"sources": []})
    assert synced(profile) == []


def test_an_address_added_later_settles_what_it_answered(profile):
    profile.maildir.add(from_owner("offer", "I'll send the quote by Thursday."))
    answer = {
        "sender": "dana@home.example",
        "to": "priya@example.org",
        "sent_at": NOW + timedelta(minutes=2),
    }
    profile.maildir.add(
        raw_mail("sent", "Here is the quote, as promised.", reply_to="offer", **answer)
    )
    synced(profile)
    update_settings(profile.home.config, {"me": [ME, "dana@home.example"]})
    assert synced(profile) == []


def test_shadow_sends_nothing_and_uses_nothing_up(tmp_path):
    profile = Profile(tmp_path, active=False)
    profile.maildir.add(raw_mail("ask", TODAY))
    synced(profile)
    assert profile.sent == []
    with profile.runtime() as runtime:
        assert [logged.decision.reason for logged in runtime.store.decisions.about(1)] == ["shadow"]
        activate(runtime)
    profile.run("gate")
    assert len(profile.sent) == 1


def test_old_threads_are_deleted_and_not_read_again(profile):
    profile.maildir.add(raw_mail("ask"))
    synced(profile)
    update_settings(profile.home.config, {"retention": {"mail_days": 30, "history_days": 35}})
    with profile.runtime() as runtime:
        for days in range(2, 64, 2):
            profile.now = NOW + days * DAY
            run_job(runtime, "dream")
    profile.maildir.add(raw_mail("news", "The office is closed today.", sent_at=profile.now))
    synced(profile)
    with profile.runtime() as runtime:
        assert [
            runtime.store.value(f"SELECT count(*) FROM {table}") for table in ("letters", "items")
        ] == [1, 0]


def test_why_gives_the_evidence_and_the_steps(profile):
    profile.maildir.add(raw_mail("ask"))
    synced(profile)
    assert "the quote" not in run_cli("why", 1).output  # she is a stranger so far
    profile.maildir.add(raw_mail("hi", "Hello.", sender=ME, to="priya@example.org", subject="Hi"))
    synced(profile)
    output = run_cli("why", 1).output
    assert "Could you send the quote by Thursday?" in output
    assert "not time yet" in output
    assert run_cli("why", 99).exit_code == 1


def test_scan_lists_mail_and_calendar_and_counts_what_it_cannot_read(tmp_path):
    (tmp_path / "mail.mbox").write_bytes(mbox(raw_mail("ask")))
    (tmp_path / "work.ics").write_bytes(ics(vevent("a"), vevent("b", title="Dentist")))
    (tmp_path / "broken.ics").write_bytes(b"<html>")
    result = run_cli(
        "scan",
        tmp_path,
        "--me",
        ME,
        "--timezone",
        "Europe/Berlin",
        "--now",
        "2027-03-01T14:00",
        "--json",
    )
    found = [
        (line["kind"], line["about"], line["due"])
        for line in map(json.loads, result.stdout.splitlines())
    ]
    assert found == [
        ("reply_owed", ["<ask@example.org>"], "2027-03-04"),
        ("conflict", ["a", "b"], "2027-03-02T10:00:00+01:00"),
    ]
    assert "broken.ics" in result.stderr


def test_scan_puts_what_a_digest_would_leave_out_last(tmp_path):
    desk = "Larch & Loom <hello@larchloom.example>"
    pitch = raw_mail("pitch", "Could you sign the form?", sender=desk, sent_at=NOW - DAY)
    (tmp_path / "mail.mbox").write_bytes(mbox(pitch, raw_mail("ask")))
    output = run_cli("scan", tmp_path, "--me", ME, "--now", "2027-03-01T14:00").output
    assert output.index("the quote") < output.index("Perhaps") < output.index("the form")


def test_opening_a_profile_and_listing_its_items_writes_nothing(profile):
    profile.maildir.add(raw_mail("ask", TODAY))
    synced(profile)
    update_settings(profile.home.config, {"nudges_per_day": 1})
    with profile.runtime() as runtime:
        store = runtime.store
        assert runtime.settings.nudges_per_day == 1
        assert len(open_items(store, runtime.schedule, profile.now)) == 1
        assert len(open_items(store, runtime.schedule, profile.now + 90 * DAY)) == 1  # unheard
        assert len(store.items.open()) == 1
        assert store.last_good_settings.get().nudges_per_day != 1


def test_a_job_remembers_the_settings_to_fall_back_on(profile):
    update_settings(profile.home.config, {"nudges_per_day": 1})
    synced(profile)
    profile.home.config.write_text("{")
    with profile.runtime() as runtime:
        assert runtime.settings_problem
        assert runtime.settings.nudges_per_day == 1


def test_a_failure_is_worded_in_the_owners_language():
    problem = Problem("unexpected-in_source", error="KeyError")
    failure = failure_of(problem, "fr")
    assert (failure.code, failure.cause) == ("unexpected", "La lecture a échoué (KeyError).")
