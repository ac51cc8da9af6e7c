"""The launchers as cron starts them, over a stand-in job that fails on demand."""

import errno
import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from hermes_proactive.adapters.host.destination_file import write_destination
from hermes_proactive.adapters.host.facts import read_facts, write_facts
from hermes_proactive.adapters.host.hermes import Hermes
from hermes_proactive.install import jobs, launcher
from hermes_proactive.install.switch import switch_to_this_code
from hermes_proactive.model.home import Home
from hermes_proactive.model.pin import Destination
from hermes_proactive.model.settings import Settings
from tests.support.needs import ROOT

JOB = """
import os, sys
from pathlib import Path

home, job = Path(os.environ["HERMES_HOME"]), sys.argv[1]
with (home / "ran").open("a") as file:
    print(job, file=file)
if (home / f"fault-{job}").exists():
    exec((home / f"fault-{job}").read_text())
"""
HERMES = """
home = Path(os.environ["HERMES_HOME"])
with (home / "sent").open("a") as file:
    print(json.dumps([sys.argv[1:], sys.stdin.buffer.read().decode()]), file=file)
if (home / "error").exists():
    print(json.dumps({"error": (home / "error").read_text()}))
    sys.exit(1)
"""
CRASH = "raise ValueError('Priya wrote')"


@pytest.fixture
def home(tmp_path, program):
    home = Home((tmp_path / "prö file").resolve())
    home.create()
    home.config.write_text("{}")
    quiet = {"start": "0:00", "end": "0:00"}
    settings = Settings(
        me="dana@example.com", timezone="UTC", channel="ntfy", language="ko", quiet_hours=quiet
    )
    switch_to_this_code(home, settings, Hermes(str(program("hermes", HERMES)), home))
    write_destination(home, Destination("ntfy", "t"))
    package = tmp_path / "code" / "hermes_proactive"
    package.mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "jobs.py").write_text(JOB)
    write_facts(home, replace(read_facts(home), code=str(package.parent)))
    return home


def tick(home, job="sync", *flags):
    return subprocess.run(
        [sys.executable, *flags, jobs.launcher_path(home, job)], capture_output=True, text=True
    )


def sleep(home, written, until, edited=0):
    now = int(time.time())
    line = f"{now + written} {now + until} {home.config.stat().st_mtime_ns + edited}\n"
    for job in ("gate", "deliver"):
        (home.run / f"wake-{job}").write_text(line)


def lines(home, name):
    path = home.root / name
    return path.read_text().splitlines() if path.exists() else []


def test_a_launcher_runs_its_own_profile_whatever_the_path_holds(home, tmp_path, monkeypatch):
    for folder in (tmp_path / "hostile", home.root / "scripts"):
        folder.mkdir(exist_ok=True)
        for name in ("json", "subprocess", "selectors", "datetime", "hermes_proactive"):
            (folder / f"{name}.py").write_text("raise SystemExit('shadowed')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "hostile"))
    monkeypatch.chdir(tmp_path / "hostile")
    done = tick(home)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert lines(home, "ran") == ["sync"]


def test_each_script_runs_by_hand(home, monkeypatch):
    monkeypatch.setenv("HERMES_HOME", str(home.root))
    for job in jobs.JOBS:
        subprocess.run([sys.executable, ROOT / "scripts" / f"{job}.py"], check=True)
    assert lines(home, "ran") == list(jobs.JOBS)


def test_an_idle_tick_imports_nothing_and_starts_nothing(home):
    sleep(home, 0, 900)
    bare = subprocess.run(
        [sys.executable, "-X", "importtime", "-c", "pass"], capture_output=True, text=True
    )
    idle = tick(home, "gate", "-X", "importtime")
    assert idle.returncode == 0
    assert len(idle.stderr.splitlines()) == len(bare.stderr.splitlines())
    assert not lines(home, "ran")


@pytest.mark.parametrize(
    ("written", "until", "edited", "idle"),
    [
        (-5, 895, 0, True),
        (-5, 896, 0, False),
        (-5, -1, 0, False),
        (60, 120, 0, False),
        (-5, 60, 1, False),
    ],
)
def test_a_tick_is_idle_only_inside_a_fresh_wake_up_time(tmp_path, written, until, edited, idle):
    home = Home(tmp_path)
    home.create()
    home.config.touch()
    sleep(home, written, until, edited)
    assert launcher.is_idle("gate", str(home.state)) is idle


@pytest.mark.parametrize("content", [b"", b"1 2", b"\xff\x00 1 2", b"nan inf 0"])
def test_a_damaged_wake_up_file_means_work(home, content):
    (home.run / "wake-gate").write_bytes(content)
    assert not launcher.is_idle("gate", str(home.state))


def test_a_crash_is_told_once_until_that_job_works_again(home):
    fault = home.root / "fault-sync"
    fault.write_text(CRASH)
    done = tick(home)
    assert (done.returncode, done.stdout, done.stderr) == (1, "", "proactive-sync failed: exit 1\n")
    tick(home, "gate")  # another job's success is no recovery
    tick(home)
    assert [json.loads(line) for line in lines(home, "sent")] == [
        [
            ["-p", "default", "send", "--to", "ntfy:t", "--json"],
            "hermes-proactive가 멈춰서 놓치는 일이 있을 수 있어요. "
            "해결 방법: hermes-proactive doctor",
        ]
    ]
    fault.unlink()
    tick(home)
    fault.write_text("print('key_missing', file=sys.stderr); sys.exit(3)")
    assert tick(home).stderr == "proactive-sync failed: key_missing\n"
    assert len(lines(home, "sent")) == 2


@pytest.mark.parametrize(
    ("error", "tries"), [("All connection attempts failed", 2), ("Timed out", 1)]
)
def test_a_lost_venv_is_told_again_only_if_certainly_not_sent(home, error, tries):
    write_facts(home, replace(read_facts(home), python=str(home.root / "gone")))
    (home.root / "error").write_text(error)
    tick(home)
    tick(home)
    assert len(lines(home, "sent")) == tries


@pytest.mark.parametrize(("language", "words"), [(" FR", "ne fonctionne plus"), ("xx", "멈춰서")])
def test_the_notice_follows_an_edit_of_the_language_if_it_is_one_of_ours(home, language, words):
    (home.root / "fault-sync").write_text(CRASH)
    home.config.write_text(json.dumps({"language": language}))
    tick(home)
    (told,) = lines(home, "sent")
    assert words in json.loads(told)[1]


def test_the_notice_waits_for_the_end_of_quiet_hours(home):
    (home.root / "fault-sync").write_text(CRASH)
    start, end = (f"{datetime.now(UTC) + timedelta(hours=hours):%H:%M}" for hours in (-1, 1))
    home.config.write_text(
        json.dumps({"quiet_hours": {"start": start, "end": end}}), encoding="utf-8-sig"
    )
    tick(home)
    assert not lines(home, "sent")
    home.config.write_text(
        json.dumps({"quiet_hours": {"start": end, "end": start}, "channel": "signal"})
    )
    tick(home)
    assert "ntfy:t" in lines(home, "sent")[0]  # no chat is recorded on Signal yet


@pytest.mark.parametrize(
    "fault", ["print('foreign_store', file=sys.stderr); sys.exit(3)", "os.kill(os.getpid(), 15)"]
)
def test_a_foreign_store_or_a_shutdown_is_not_reported(home, fault):
    (home.root / "fault-sync").write_text(fault)
    done = tick(home)
    assert (done.returncode, done.stdout, done.stderr, lines(home, "sent")) == (0, "", "", [])


def test_a_cloned_profile_drives_neither_itself_nor_the_original(home, tmp_path):
    clone = Home(shutil.copytree(home.root, tmp_path / "clone"))
    done = tick(clone)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert not {"ran", "sent"} & {
        path.name for path in (*home.root.iterdir(), *clone.root.iterdir())
    }


def test_a_locked_store_is_told_only_when_it_lasts(home):
    (home.root / "fault-sync").write_text("print('store_locked', file=sys.stderr); sys.exit(3)")
    tick(home)
    tick(home)
    assert not lines(home, "sent")
    os.utime(home.run / "broken-sync", (time.time() - launcher.PASSING_SECONDS - 1,) * 2)
    tick(home)
    tick(home)
    assert len(lines(home, "sent")) == 1


def test_a_disk_with_no_room_for_a_file_is_told_once_each_time(home, monkeypatch, capfd):
    real = os.open

    def full(path, flags, *rest, **options):
        if flags & os.O_CREAT and not os.path.lexists(path):
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(path, flags, *rest, **options)

    monkeypatch.setattr(os, "open", full)
    monkeypatch.setenv("HERMES_HOME", str(home.root))
    for command, told in (("exit(1)", 1), ("exit(1)", 1), ("pass", 1), ("exit(1)", 2)):
        launcher.run_job(
            "sync", [sys.executable, "-c", command], str(home.state), read_facts(home).notice
        )
        assert len(lines(home, "sent")) == told


def test_a_removed_skill_pauses_the_jobs_and_says_so_once_until_it_is_back(home):
    write_facts(
        home, replace(read_facts(home), skill=str(home.root / "skills" / "hermes-proactive"))
    )
    assert [tick(home, job).returncode for job in ("sync", "gate", "sync")] == [0, 0, 0]
    (told,) = lines(home, "sent")
    assert json.loads(told)[1] == (
        "hermes-proactive가 삭제되어 다시 설치할 때까지 알림을 멈춰요. "
        "정리하려면: hermes-proactive uninstall"
    )
    assert not lines(home, "ran")
    back = home.root / "skills" / "productivity" / "hermes-proactive" / "scripts"
    back.mkdir(parents=True)
    (back / "cli.py").write_text(f"open({str(home.root / 'updates')!r}, 'a').write('tried\\n')")
    tick(home)
    tick(home)
    assert (lines(home, "ran"), lines(home, "updates")) == (["sync", "sync"], ["tried"])
    assert not (home.run / "told-removed").exists()


@pytest.mark.parametrize("read_only", ["proactive", ""])
def test_a_folder_that_cannot_be_written_is_told_once(home, tmp_path, monkeypatch, read_only):
    def refusing(real):
        def refuse(path, *rest):
            if str(path).startswith(f"{home.root / read_only}/"):
                raise OSError(errno.EROFS, "Read-only file system")
            return real(path, *rest)

        return refuse

    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(launcher, "keep_to_standard_library", lambda: None)
    (home.root / "fault-sync").write_text(CRASH)
    with monkeypatch.context() as patch:
        patch.setattr(os, "open", refusing(os.open))
        patch.setattr(os, "rename", refusing(os.rename))
        for _ in range(2):
            assert launcher.tick("sync", str(home.root)) == 1
    assert len(lines(home, "sent")) == 1
    (home.root / "fault-sync").unlink()
    assert tick(home).returncode == 0
    assert not launcher.marked_at(str(home.state), "told-broken")


def test_a_job_that_hangs_is_ended_and_told_when_that_lasts(home, monkeypatch, capfd):
    monkeypatch.setattr(launcher, "keep_to_standard_library", lambda: None)
    monkeypatch.setitem(launcher.LONGER_TIMEOUTS, "sync", 0.2)
    (home.root / "fault-sync").write_text("import time; time.sleep(60)")
    assert launcher.tick("sync", str(home.root)) == 1
    assert ("timed_out" in capfd.readouterr().err, lines(home, "sent")) == (True, [])
    os.utime(home.run / "broken-sync", (1, 1))
    launcher.tick("sync", str(home.root))
    assert len(lines(home, "sent")) == 1


def test_the_gate_job_runs_when_only_a_delivery_is_due(home):
    sleep(home, 0, 900)
    (home.run / "wake-deliver").unlink()
    assert not launcher.is_idle("gate", str(home.state))
