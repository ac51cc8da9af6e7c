"""Jobs with nothing to do end in their launcher, and anything else starts them."""

import json
import mailbox
import shutil
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from hermes_proactive.adapters import quick
from hermes_proactive.adapters.desktop.look import Look
from hermes_proactive.adapters.quick import desk, marks
from hermes_proactive.wiring import open_runtime
from tests.support.mail import raw_mail

pytest.importorskip("resource")
from tests.support.idle import SETTLING_SECONDS, Installed

HEAVY = {
    *("pydantic", "pydantic_core", "jinja2", "keyring", "cryptography", "sqlite3", "psutil"),
    *("googleapiclient", "google", "caldav", "requests", "holidays", "click", "filelock"),
}


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    folder = tmp_path_factory.mktemp("idle")
    maildir = mailbox.Maildir(folder / "Dana's mail")
    maildir.add_folder("Lawyer").add(raw_mail("note", "The cafeteria is closed."))
    profile = Installed(folder, "--mail", folder / "Dana's mail")
    profile.maildir = maildir
    for job in ("sync", "dream", "snapshot"):
        profile.tick(job)
    return profile


@pytest.fixture
def resting(profile):
    """The profile once sync rests."""
    time.sleep(SETTLING_SECONDS)
    assert not all(profile.tick("sync") for _ in range(3))
    return profile


def is_idle(profile):
    return quick.is_idle("sync", str(profile.home.state))


def imported_by(profile, *arguments):
    lines = profile.python("-X", "importtime", *arguments).stderr.splitlines()
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in lines}


@pytest.mark.parametrize("job", ["snapshot", "sync", "gate", "deliver", "dream"])
def test_an_idle_job_starts_no_process_and_imports_no_heavy_library(resting, job):
    resting.tick(job)
    assert not resting.tick(job)
    assert not HEAVY & imported_by(resting, resting.launcher(job))


def test_the_marks_name_nothing(resting):
    written = b"".join(path.read_bytes() for path in resting.home.run.iterdir()).lower()
    assert b"since" in written
    assert b"dana" not in written
    assert b"lawyer" not in written


def test_a_quick_check_proves_freshness(resting):
    before = datetime.now(UTC)
    assert not resting.tick("sync")
    with open_runtime(resting.home) as runtime:
        assert runtime.store.health.all()[0].read_at > before


def test_it_proves_nothing_of_an_older_store(resting):
    long_ago = datetime.now(UTC) - timedelta(days=1)
    with open_runtime(resting.home) as runtime:
        health = runtime.store.health.all()[0]
        runtime.store.health.put(health.key, replace(health, read_at=long_ago))
    assert not is_idle(resting)
    with open_runtime(resting.home) as runtime:
        assert runtime.store.health.all()[0].read_at == long_ago


def test_new_mail_in_a_subfolder_is_read(resting):
    request = raw_mail("ask", "Could you send me the contract?", sent_at=datetime.now(UTC))
    resting.maildir.get_folder("Lawyer").add(request)
    time.sleep(SETTLING_SECONDS)
    assert resting.tick("sync")
    assert "reply_owed" in resting.command("list", "--json")


def test_an_edit_of_the_settings_starts_every_job(resting):
    resting.configure(nudges_per_day=2)
    assert not is_idle(resting)
    assert resting.tick("dream")
    assert resting.tick("snapshot")


def test_downtime_or_a_clock_set_back_starts_the_job(resting, monkeypatch):
    now = time.time()
    for seconds in (31 * 60, -60):
        monkeypatch.setattr(time, "time", lambda seconds=seconds: now + seconds)
        assert not is_idle(resting)


def test_a_damaged_mark_starts_the_job(resting):
    (resting.home.run / "wake-on-change-sync").write_text('{"options": {}}')
    assert resting.tick("sync")


def test_sources_that_are_gone_or_not_files_have_no_sign(tmp_path):
    def sign(*sources):
        (tmp_path / "config.json").write_text(json.dumps({"sources": sources}))
        return quick.sign("sync", str(tmp_path), marks.Options())

    (tmp_path / "calendars").mkdir()
    (tmp_path / "calendars" / "work.ics").write_text("a")
    files = {"type": "calendar", "path": "calendars"}
    assert sign(files) is None  # it has only just changed
    time.sleep(SETTLING_SECONDS)
    first = sign(files)
    assert first is not None
    assert sign(files, {"type": "imap"}) is None
    (tmp_path / "calendars" / "work.ics").write_text("b")
    time.sleep(SETTLING_SECONDS)
    assert sign(files) not in (first, None)
    shutil.rmtree(tmp_path / "calendars")
    assert sign(files) is None


@pytest.mark.parametrize(
    "change", [{"window": 8}, {"pid": 9}, {"locked": True}, {"remote": True}, {"idle_seconds": 2}]
)
def test_the_sign_of_the_desk_follows_its_state_and_holds_no_name(monkeypatch, change):
    def sign(**differences):
        look = Look(**{"idle_seconds": 400, "window": 7, "app": "firefox", **differences})
        monkeypatch.setattr(desk, "look_at", lambda *_, **__: look)
        options = marks.Options(desktop="x11", port=None, idle_seconds=300, processes=["i3lock"])
        return desk.sign_of_desk(options)

    assert sign() == sign(idle_seconds=460, app="signal")
    assert sign() != sign(**change)
