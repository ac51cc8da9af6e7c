"""`forget`, `purge`, `disconnect` and `tune`: what each leaves in the store."""

import shutil
from datetime import timedelta
from pathlib import Path

import pytest

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.adapters.store.copies import opened_rows
from hermes_proactive.adapters.store.migrations import SEALED_TABLES
from hermes_proactive.rules.schedule import DAY
from tests.support.mail import ME, ics, mbox, raw_mail, vevent
from tests.support.profile import run_cli

TOM = "Tom Becker <tom@example.org>"


def everything(profile):
    with profile.runtime() as runtime:
        return b"".join(
            data for table in SEALED_TABLES for _, data in opened_rows(runtime.store, table)
        ).lower()


@pytest.mark.parametrize("who", ["priya@example.org", "Priya Nair", "priya"])
def test_a_forgotten_person_is_gone_and_stays_gone(profile, tmp_path, who):
    copied = {"Cc": "Priya Nair <priya@example.org>"}
    mails = [
        raw_mail("tom", "Could you send the plan?", sender=TOM, sent_at=profile.now, headers=copied)
    ]
    profile.maildir.add(mails[0])
    start = f":{profile.now + 9 * DAY:%Y%m%dT100000Z}"
    events = vevent("a", "ATTENDEE:mailto:priya@example.org", start=start, end=None)
    (tmp_path / "c.ics").write_bytes(
        ics(events, vevent("b", start=start, end=None, title="Lunch, Priya Nair"))
    )
    sources = [
        {"type": "mail", "path": str(tmp_path / "mail")},
        {"type": "calendar", "path": str(tmp_path / "c.ics")},
    ]
    update_settings(profile.home.config, {"sources": sources, "digest.at": "0:00"})
    profile.now += 5 * DAY
    profile.run("sync", "dream")
    assert "Priya" in profile.sent[0]
    with profile.runtime() as runtime:
        (sealed,) = runtime.store.execute("SELECT sealed FROM items WHERE id = 1").fetchone()

    assert run_cli("forget", who).exit_code == 1
    assert b"priya" in everything(profile)
    assert run_cli("forget", who, "--yes").exit_code == 0
    assert b"priya" not in everything(profile)
    assert not [
        path
        for path in profile.home.state.rglob("*")
        if path.is_file() and sealed[:40] in path.read_bytes()
    ]

    (tmp_path / "again.mbox").write_bytes(mbox(*mails, raw_mail("later", sent_at=profile.now)))
    sources.append({"type": "mail", "path": str(tmp_path / "again.mbox")})
    update_settings(profile.home.config, {"sources": sources, "timezone": "UTC"})
    profile.run("sync")
    assert b"priya" not in everything(profile)
    with profile.runtime() as runtime:
        assert [item.person.name for item in runtime.store.items.open("reply_owed")] == [
            "Tom Becker"
        ]
        assert [
            booking.event.uid for booking in runtime.store.events.ending_after(profile.now)
        ] == ["a"]


def test_forgetting_one_address_spares_a_longer_one(profile):
    profile.maildir.add(raw_mail("other", sender="Su <su.priya@example.org>", sent_at=profile.now))
    profile.run("sync")
    run_cli("forget", "priya@example.org", "--yes")
    assert b"su.priya@example.org" in everything(profile)


@pytest.mark.parametrize("who", [ME, "nobody"])
def test_forget_refuses_the_owner_and_the_unknown(profile, who):
    assert run_cli("forget", who, "--yes").exit_code == 1
    assert b"marmalade" in everything(profile)


def test_disconnect_deletes_what_the_source_brought(profile, tmp_path):
    assert "Linked now" in run_cli("disconnect", "nowhere").stderr
    assert run_cli("disconnect", tmp_path / "mail").exit_code == 0
    assert b"marmalade" not in everything(profile)
    assert b"priya" not in everything(profile)


@pytest.mark.parametrize("damaged", [False, True])
def test_purge_leaves_nothing_even_of_a_damaged_store(profile, damaged):
    profile.run("dream")
    if damaged:
        profile.home.store.write_bytes(b"x" * 9000)
    assert run_cli("purge").exit_code == 1
    assert profile.home.store.exists()
    assert run_cli("purge", "--yes").exit_code == 0
    assert [path for path in Path.home().rglob("*") if path.is_file()] == []


def test_purging_a_clone_spares_the_originals_key(profile, tmp_path, monkeypatch):
    shutil.copytree(profile.home.root, tmp_path / "clone")
    monkeypatch.setenv("HERMES_HOME", str(tmp_path / "clone"))
    assert run_cli("purge", "--yes").exit_code == 0
    assert not (tmp_path / "clone" / "proactive").exists()
    assert b"marmalade" in everything(profile)


def test_tune_shows_other_settings_and_changes_nothing(profile):
    asked = profile.now - timedelta(days=3)
    profile.maildir.add(
        raw_mail("old", "Could you send the plan by tomorrow?", sent_at=asked, subject="Plan")
    )
    profile.run("sync")
    before, config = everything(profile), profile.home.config.read_bytes()
    output = run_cli("tune", "nudges_per_day=0", "--days", 4).output
    assert "┃ · Due today, a request from Priya" in output
    assert "done" not in output
    assert "nudges: 0, urgent: 0.\nWith today's settings" in output
    assert output.endswith("nudges: 1, urgent: 0.\n")
    assert (everything(profile), profile.home.config.read_bytes()) == (before, config)
    assert '"nudges_per_day"' in run_cli("tune", "nudges_a_day=1").stderr
