"""States, ingested lines, compaction and notes, on a real profile."""

import json
import os
from datetime import UTC, datetime, timedelta

import pytest

from hermes_proactive.adapters.desktop.notes import open_todos
from hermes_proactive.app.presence.attention import attention
from hermes_proactive.app.presence.history import overview
from hermes_proactive.app.presence.recording import record
from hermes_proactive.model.presence import Snapshot
from hermes_proactive.model.settings.model import Presence
from hermes_proactive.rules.presence.habits import Habits
from hermes_proactive.rules.presence.state import state_of
from tests.support.mail import NOW
from tests.support.profile import Profile, run_cli

MINUTE = timedelta(minutes=1)


@pytest.mark.parametrize(
    ("fields", "state"),
    [
        ({"idle_seconds": None, "locked": True}, "unknown"),
        ({"idle_seconds": 299}, "active"),
        ({"idle_seconds": 300}, "away"),
        ({"locked": True, "app": "zoom"}, "away"),
        ({"remote": True}, "remote"),
        ({"app": "ms-teams.exe", "idle_seconds": 3000, "cpu_percent": 30}, "busy"),
        ({"app": "ms-teams.exe", "cpu_percent": 1}, "active"),
        ({"app": "mpv", "fullscreen": True, "idle_seconds": 3000, "cpu_percent": 20}, "busy"),
        ({"app": "mpv", "fullscreen": True, "idle_seconds": 3000, "cpu_percent": 0}, "away"),
        ({"app": "iTerm2", "fullscreen": True}, "active"),
        ({"app": "firefox", "title": "Meet - abc"}, "active"),
    ],
)
def test_the_state_that_a_snapshot_shows(fields, state):
    assert state_of(Snapshot(**{"at": NOW, "idle_seconds": 0} | fields), Presence()) == state


def test_titles_count_only_when_chosen():
    assert (
        state_of(Snapshot(at=NOW, idle_seconds=900, title="Meet - abc"), Presence(titles=True))
        == "busy"
    )


def line(age=0, **fields):
    return (
        json.dumps(
            {"at": (datetime.now(UTC) - age * MINUTE).isoformat(), "idle_seconds": 0} | fields
        )
        + "\n"
    )


def state():
    return json.loads(run_cli("presence", "--json").stdout)["state"]


def test_ingested_lines_set_the_state_and_outrank_a_failing_local_probe(tmp_path):
    profile = Profile(tmp_path)
    assert state() == "unknown"
    result = run_cli(
        "snapshot", "--ingest", input="\ufeff" + line() + "\r\n" + line(app="zoom", title="Secret")
    )
    assert (result.exit_code, result.output) == (0, "")
    assert (profile.home.run / "wake-gate").exists()
    run_cli("snapshot")
    assert state() == "busy"
    with profile.runtime() as runtime:
        assert (
            attention(runtime.store, runtime.settings, datetime.now(UTC) + 4 * MINUTE).state
            == "unknown"
        )
        assert "Secret" not in repr(runtime.store.seen.get())
    run_cli("snapshot", "--ingest", input=line(idle_seconds=None))
    assert state() == "unknown"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"age": 10}, "clocks"),
        ({"age": -10}, "clocks"),
        ({"at": "0001-01-01T00:00:00+14:00"}, "clocks"),
        ({"at": "2027-03-01T10:00"}, "timezone"),
        ({"idle_seconds": -1}, "idle_seconds"),
        ({"idle_seconds": float("nan")}, "idle_seconds"),
        ({"app": "x" * 201}, "app"),
    ],
)
def test_a_bad_line_is_named_and_the_stream_goes_on(tmp_path, fields, cause):
    Profile(tmp_path)
    result = run_cli(
        "snapshot", "--ingest", input=line(**fields) + "hello\n" + line(idle_seconds=600)
    )
    first, second = result.stderr.splitlines()
    assert (
        result.exit_code == 1 and first.startswith("Line 1") and cause in first and "JSON" in second
    )
    assert state() == "away"


def test_an_endless_line_is_refused(tmp_path):
    Profile(tmp_path)
    assert "too long" in run_cli("snapshot", "--ingest", input="x" * 100_000).stderr


def test_printing_needs_no_profile_and_no_desktop(monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    monkeypatch.setattr("sys.platform", "linux")
    result = run_cli("snapshot", "--print")
    assert json.loads(result.stdout)["idle_seconds"] is None and "ActivityWatch" in result.stderr


def test_of_two_desks_the_one_used_last_counts(tmp_path):
    with Profile(tmp_path).runtime() as runtime:
        for idle, ingested, expected in [
            (30, True, "active"),
            (9000, False, "active"),
            (1, False, "busy"),
        ]:
            record(
                runtime,
                Snapshot(at=NOW, idle_seconds=idle, fullscreen=idle == 1),
                ingested=ingested,
            )
            assert attention(runtime.store, runtime.settings, NOW).state == expected


def test_the_sleep_command(tmp_path):
    Profile(tmp_path)
    assert "12:00" in run_cli("sleep", "on").output
    assert "12:00" in run_cli("sleep", "status").output and state() == "asleep"
    assert "awake" in run_cli("sleep", "off").output and state() == "unknown"


def test_old_snapshots_become_days_then_months_and_the_habits_stay(tmp_path):
    profile = Profile(tmp_path)
    with profile.runtime() as runtime, runtime.store.transaction():
        store, first = runtime.store, datetime(2027, 3, 1, 22, 50, tzinfo=runtime.settings.zone)
        for day in range(41):  # across a clock change
            for minute in range(20):
                profile.now = (first + timedelta(days=day, minutes=minute)).astimezone(UTC)
                record(
                    runtime,
                    Snapshot(at=profile.now, idle_seconds=0, app="code" if minute < 15 else "gimp"),
                )
        assert len({span.day for span in store.spans.all()}) == 2
        assert (store.day_summaries.count(), store.month_summaries.count()) == (
            35,
            1,
        )
        habits = overview(store, runtime.settings, profile.now).habits
    assert habits == Habits(40, 20, "22:50", "23:10", 40, ("code", "gimp"))
    assert "22:50 to 23:10" in run_cli("presence").output


NOTE = """- [ ] Call Zoë\r
```
- [ ] example
```
<!-- - [ ] hidden -->
  * [ ]  Read [the lease](https://a.example)\x20
1. [ ] 보고서
- [x] done
- [ ]
text
"""


def test_to_dos_come_from_recent_visible_notes(tmp_path):
    (tmp_path / ".trash").mkdir()
    (tmp_path / "a.MD").write_text(NOTE, encoding="utf-8-sig")
    for name, encoding in [("old.md", "utf-8"), (".trash/b.md", "utf-8"), ("wide.md", "utf-16")]:
        (tmp_path / name).write_text("- [ ] no", encoding=encoding)
    os.utime(tmp_path / "old.md", (0, 0))
    found = open_todos(str(tmp_path), datetime.now(UTC))
    assert found == (["Call Zoë", "Read the lease", "보고서"], [tmp_path / "wide.md"])


def test_missing_notes_are_named(tmp_path):
    Profile(tmp_path, companion={"notes": str(tmp_path / "diary")})
    assert "diary" in run_cli("presence").stderr
