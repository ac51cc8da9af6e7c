"""A source that never finishes is left behind, and holds up nothing that does not rest on it."""

import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest

from hermes_proactive.adapters import deadlines
from hermes_proactive.adapters.processes import stop_jobs
from hermes_proactive.adapters.sources import feed
from hermes_proactive.adapters.turns import Turns
from hermes_proactive.app import accounts
from hermes_proactive.app.care import hold
from hermes_proactive.app.learning import projection
from hermes_proactive.app.stages import sync
from hermes_proactive.install import launcher
from hermes_proactive.jobs import run_job
from hermes_proactive.model.details import Reminder
from hermes_proactive.model.errors import Problem, SourceProblem
from hermes_proactive.model.home import Home
from hermes_proactive.model.items import Actor, Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.sources import Batch, Source
from tests.support.mail import ME, raw_mail
from tests.support.profile import Profile


@pytest.fixture(autouse=True)
def _little_patience(monkeypatch):
    monkeypatch.setattr(feed, "HEAD_START_SECONDS", 0.05)
    monkeypatch.setattr(sync, "OVERTIME_SECONDS", 0.2)
    monkeypatch.setattr(hold, "_WAIT_SECONDS", 0)
    monkeypatch.setattr(projection, "_LOCK_WAIT_SECONDS", 0)


@pytest.fixture
def dripping():
    """A pull from a web server that sends one more byte again and again."""
    over = threading.Event()

    def drip(link):
        with link, suppress(OSError):
            link.sendall(b"HTTP/1.0 200 OK\r\n\r\n")
            while not over.wait(0.05):
                link.sendall(b" ")

    def pull(_):
        with socket.create_server(("127.0.0.1", 0)) as server:
            threading.Thread(target=lambda: drip(server.accept()[0]), daemon=True).start()
            url = f"http://127.0.0.1:{server.getsockname()[1]}"
            with suppress(OSError), build_opener(ProxyHandler({})).open(url, timeout=5) as answer:
                answer.read()
        yield Batch({})

    yield pull
    over.set()


def beside(runtime, pull, medium="calendar"):
    """Put one more source before the profile's own."""
    other = Source(
        key="other", account="other@example.com", medium=medium, label="Other", pull=pull
    )
    sources = [other, *runtime.sources]
    runtime.open_sources = lambda _: sources


def remind(runtime, at):
    reminder = Reminder(text="take the pills", at=at)
    item = Item(key="reminder:1", kind=Kind.REMINDER, opened_at=at, reminder=reminder)
    with runtime.changing():
        runtime.store.items.save(item, Actor.OWNER, "add", at - timedelta(hours=1))


def ask(profile):
    profile.maildir.add(raw_mail("hello", "Thanks.", sender=ME, to="priya@example.org"))
    profile.maildir.add(raw_mail("ask", "Could you send me the quote by 4pm today?"))


def endless(_):
    while True:
        yield Batch({})


@pytest.mark.parametrize("way", ["drips", "pages for ever"])
def test_a_source_that_never_ends_fails_and_is_told_once(tmp_path, dripping, way):
    profile = Profile(tmp_path, holds={"failure_minutes": 10}, language="fr")
    with profile.runtime() as runtime:
        beside(runtime, dripping if way == "drips" else endless)
        for _ in range(3):
            sync.run(runtime, seconds=0)
            run_job(runtime, "gate")
            profile.now += timedelta(minutes=10)
        assert runtime.store.health.get("other").code == "source_slow"
    (notice,) = profile.sent
    assert "Other" in notice
    assert "pas finie" in notice


def test_other_sources_are_read_while_one_keeps_us_waiting(tmp_path, monkeypatch):
    monkeypatch.setattr(sync, "OVERTIME_SECONDS", 30)
    profile = Profile(tmp_path)
    ask(profile)
    mail_was_read = threading.Event()

    def after_the_mail(_):
        mail_was_read.wait()
        yield Batch({})

    with profile.runtime() as runtime:
        beside(runtime, after_the_mail)
        sync.run(runtime, progress=lambda *_: mail_was_read.set())
        assert [health.complete for health in runtime.store.health.all()] == [True, True]


@pytest.mark.parametrize("is_being_read", [True, False])
def test_a_stuck_source_holds_back_only_its_own(tmp_path, dripping, monkeypatch, is_being_read):
    profile = Profile(tmp_path)
    ask(profile)
    profile.run("sync")
    profile.sent.clear()
    profile.now += timedelta(minutes=40)
    monkeypatch.setattr(sync, "GLANCE_SECONDS", 0.3)
    with profile.runtime() as runtime, Turns(profile.home).source_lock("other" * is_being_read):
        beside(runtime, dripping)
        remind(runtime, profile.now)
        run_job(runtime, "gate")
        assert runtime.store.health.get("other") is None
    assert any("pills" in text for text in profile.sent)


def test_what_rests_on_a_slow_source_is_said_after_the_next_sync(tmp_path, monkeypatch):
    monkeypatch.setattr(sync, "GLANCE_SECONDS", 0.05)
    monkeypatch.setattr(sync, "OVERTIME_SECONDS", 30)
    profile = Profile(tmp_path)
    ask(profile)
    with profile.runtime() as runtime:
        (source,) = runtime.sources

        def slowly(pull):
            time.sleep(0.3)
            yield from source.pull(pull)

        runtime.open_sources = lambda _: [replace(source, pull=slowly)]
        sync.run(runtime)
        profile.now += timedelta(minutes=4)
        remind(runtime, profile.now)
        run_job(runtime, "gate")
        assert ["pills" in text for text in profile.sent] == [True]
        run_job(runtime, "sync")
    assert "Priya" in profile.sent[1]


def test_a_refused_login_stays_one_during_the_wait(tmp_path):
    def refused(_):
        raise SourceProblem("imap_login-waiting", needs_login=True, retry_after=3000, command="x")

    profile = Profile(tmp_path)
    with profile.runtime() as runtime:
        beside(runtime, refused)
        sync.run(runtime)
        profile.now += timedelta(minutes=5)
        sync.run(runtime)
        assert runtime.store.health.get("other").needs_login


def test_nothing_goes_ahead_without_its_lock(tmp_path):
    profile = Profile(tmp_path)
    turns = Turns(profile.home)
    with profile.runtime() as runtime, turns.source_lock("other"), turns.lock("memory"):
        with pytest.raises(Problem, match="sync job is still running"):
            accounts.link_with_secret(runtime, None, "password", None)
        with pytest.raises(Problem, match="still running"):
            projection.project(runtime)


WRAPPER = """
import subprocess, sys
child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(60)"])
print(child.pid, flush=True)
"""
HANGING_JOB = """
from hermes_proactive.adapters.deadlines import ending_after
with ending_after(0.1):
    child.wait()
"""


def has_ended(pid):
    for _ in range(100):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


def test_a_job_that_hangs_ends_with_its_children():
    done = subprocess.run(
        [sys.executable, "-c", WRAPPER + HANGING_JOB], capture_output=True, timeout=50
    )
    assert done.returncode == deadlines.TIMED_OUT
    assert has_ended(json.loads(done.stdout))


def test_a_program_that_hangs_ends_with_its_children():
    with pytest.raises(subprocess.TimeoutExpired) as raised:
        deadlines.run_within(
            1.5, [sys.executable, "-S", "-c", WRAPPER + "child.wait()"], "", encoding="utf-8"
        )
    assert has_ended(json.loads(raised.value.output))


def test_a_purge_stops_a_job_that_a_launcher_started(tmp_path):
    package = tmp_path / "hermes_proactive"
    package.mkdir()
    (package / "__init__.py").touch()
    (package / "jobs.py").write_text(WRAPPER + "child.wait()")
    command = [sys.executable, "-S", "-c", launcher.START, tmp_path, "sync"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as job:
        child = int(job.stdout.readline())
        threading.Thread(target=stop_jobs, args=[Home.current()], daemon=True).start()
        job.wait(timeout=20)
    assert has_ended(child)
