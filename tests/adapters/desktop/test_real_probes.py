"""Real windows under Xvfb, and ActivityWatch's own server."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from hermes_proactive.adapters.desktop.probe import probe
from hermes_proactive.model.settings.model import Presence
from hermes_proactive.rules.presence.state import state_of
from tests.support.needs import program, tool_venv
from tests.support.profile import Profile, run_cli

pytestmark = pytest.mark.presence


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def eventually(check):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with suppress(OSError):
            if found := check():
                return found
        time.sleep(0.1)
    pytest.fail("it never happened")


def look(**rules):
    return probe(Presence(**rules), datetime.now(UTC))[0]


def xdotool(*words):
    subprocess.run([program("xdotool"), *words], check=True, timeout=30)


@pytest.fixture
def desktop(monkeypatch, tmp_path):
    """Opens windows on a display of its own. A script stands in for loginctl."""
    (tmp_path / "loginctl").write_text(f"#!/bin/sh\ncat '{tmp_path}/hint'\n")
    (tmp_path / "loginctl").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    with ExitStack() as stack:
        server = stack.enter_context(
            running(program("Xvfb", "xvfb"), "-displayfd", "1", "-noreset", stdout=-1)
        )
        monkeypatch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
        stack.enter_context(running(program("openbox"), "--startup", f"touch {tmp_path}/managed"))
        eventually((tmp_path / "managed").exists)

        def window(name, *options):
            process = stack.enter_context(running(program("xterm"), "-class", name, *options))
            eventually(lambda: look().app == name)
            return process

        yield window


def test_x11_reports_the_front_window_its_cpu_and_idle_time(desktop):
    desktop("Editor", "-e", "cat")
    xdotool("getactivewindow", "set_window", "--name", "Résumé ✓")
    quiet = look()
    assert (quiet.title, quiet.fullscreen, quiet.locked, quiet.remote) == ("", False, False, False)
    assert look(titles=True).title == "Résumé ✓"
    eventually(lambda: look().idle_seconds > 2)
    moved = time.monotonic()
    xdotool("mousemove", "5", "5")
    assert look().idle_seconds <= time.monotonic() - moved

    game = desktop("Game", "-fullscreen", "-e", "sh", "-c", "while :; do :; done")
    playing = eventually(lambda: (found := look()).fullscreen and found.cpu_percent > 5 and found)
    assert state_of(playing, Presence()) == "busy"
    game.terminate()
    eventually(lambda: (found := look()).app == "Editor" and found.cpu_percent < 5)


def test_x11_sees_locks_and_remote_control_with_no_window_open(desktop, tmp_path):
    assert (look().app, state_of(look(), Presence())) == ("", "active")
    for name, state in [("i3lock", "away"), ("sharer", "remote")]:
        (tmp_path / name).symlink_to(shutil.which("sleep"))
        with running(tmp_path / name, "60"):
            assert state_of(look(remote_apps="sharer"), Presence()) == state
    (tmp_path / "hint").write_text("LockedHint=yes\n")
    assert look().locked


def test_a_laptop_without_a_profile_feeds_a_server_without_a_desktop(desktop, tmp_path):
    desktop("steam_app_730", "-e", "cat")
    Profile(tmp_path)
    command = [sys.executable, "-m", "hermes_proactive", "snapshot"]
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    laptop = variables | {"HERMES_HOME": str(tmp_path / "none")}
    with (
        running(*command, "--print", "--follow", env=laptop, stdout=-1) as printer,
        running(*command, "--ingest", env=variables | {"DISPLAY": ""}, stdin=printer.stdout),
    ):
        eventually(lambda: "State: busy" in run_cli("presence").output)
    assert not (tmp_path / "none").exists()


def test_no_display_is_unknown():
    if sys.platform != "linux":
        pytest.skip("other systems always have a desktop")
    assert look().idle_seconds is None


def test_activitywatch_is_read_from_its_own_server(tmp_path):
    server = tool_venv("activitywatch") / "aw-server"
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]

    def post(path, **body):
        url, headers = (
            f"http://127.0.0.1:{port}/api/0/buckets/{path}",
            {"Content-Type": "application/json"},
        )
        with build_opener(ProxyHandler({})).open(
            Request(url, json.dumps(body).encode(), headers), timeout=30
        ):
            return True

    def beat(bucket, ago, duration, **data):
        start = datetime.now(UTC) - timedelta(seconds=ago)
        post(
            f"{bucket}/heartbeat?pulsetime=0",
            timestamp=start.isoformat(),
            duration=duration,
            data=data,
        )

    with running(server, "--host", "127.0.0.1", "--port", str(port), stdout=subprocess.DEVNULL):
        for name, kind in [
            ("afk_old", "afkstatus"),
            ("afk_new%20name", "afkstatus"),
            ("window", "currentwindow"),
        ]:
            eventually(
                lambda name=name, kind=kind: post(name, client="test", hostname="desk", type=kind)
            )
        assert look(activitywatch_port=port).idle_seconds is None
        beat("afk_old", 90_000, 600, status="afk")
        assert look(activitywatch_port=port).idle_seconds is None
        beat("afk_new%20name", 900, 900, status="afk")
        assert look(activitywatch_port=port).idle_seconds == pytest.approx(900, abs=30)
        beat("afk_new%20name", 0, 0, status="not-afk")
        beat("window", 5, 5, app="zoom", title="Salary review")
        found = look(activitywatch_port=port)
        assert (found.app, found.title) == ("zoom", "") and found.idle_seconds < 30
        Profile(tmp_path, presence={"activitywatch_port": port})
        run_cli("snapshot")
        assert "State: busy" in run_cli("presence").output
    run_cli("snapshot")
    assert "State: unknown" in run_cli("presence").output
