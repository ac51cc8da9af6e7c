import json
import os
import shutil
from dataclasses import replace

import pytest

from hermes_proactive.adapters.host.facts import read_facts, write_facts
from hermes_proactive.adapters.host.survey import Survey
from hermes_proactive.adapters.profile import open_store
from hermes_proactive.install import doctor
from hermes_proactive.model.home import Home
from tests.support.mail import mbox, raw_mail
from tests.support.profile import run_cli
from tests.support.programs import HERMES


@pytest.fixture
def home(program, monkeypatch, tmp_path):
    """A healthy profile, whose gateway is this process."""
    program("hermes", HERMES)
    found = Survey({"telegram": "4242"}, {}, ["telegram"], os.getpid(), "UTC", "en", "local")
    monkeypatch.setattr(doctor, "survey", lambda _: found)
    (tmp_path / "zephyrine.mbox").touch()
    options = (
        "--me",
        "dana@example.com",
        "--timezone",
        "UTC",
        "--channel",
        "telegram",
        "--owner",
        "4242",
    )
    run_cli(
        "setup",
        "--yes",
        *options,
        "--mail",
        tmp_path / "zephyrine.mbox",
        "--active",
        "--secrets",
        "file",
    )
    (Home.current().run / "plugin").write_text(str(os.getpid()))
    return Home.current()


def findings(status, *options):
    done = run_cli("doctor", *options)
    assert done.exit_code == status, done.output
    assert not [
        word for word in ("zephyrine", "dana", "4242", os.environ["HOME"]) if word in done.output
    ]
    return [line for line in done.stdout.splitlines()[1:] if not line.startswith("ok")]


def test_a_healthy_profile_passes_and_nothing_is_stored_or_sent(home, tmp_path):
    (tmp_path / "zephyrine.mbox").write_bytes(mbox(raw_mail("new")))
    assert findings(0) == []
    with open_store(home) as store:
        assert not store.items.open()
    assert not (home.root / "sent").exists()


def test_each_fault_is_named_with_its_fix(home, tmp_path):
    (tmp_path / "zephyrine.mbox").unlink()
    (home.run / "plugin").write_text("1")
    (home.root / "error").write_text("Forbidden: zephyrine blocked the bot")
    home.config.write_text('{"me": "zephyrine"}')
    file = home.root / "cron" / "jobs.json"
    sync, gate, deliver, _ = json.loads(file.read_bytes())["jobs"]
    changed = [
        {**sync, "last_run_at": "2020-01-01T00:00+00:00"},
        {**gate, "last_status": "error"},
        deliver,
    ]
    file.write_text(json.dumps({"jobs": changed}))
    lines = findings(1, "--send")
    parts = [
        "settings",
        "source 1 (mail)",
        "channel",
        "plugin",
        "job sync",
        "job gate",
        "job dream",
    ]
    assert [line[5:].partition(":")[0] for line in lines] == parts
    assert all(line.partition(". ")[2] for line in lines)


def test_a_lost_key_or_venv_does_not_stop_the_other_checks(home, scratch_home):
    shutil.rmtree(scratch_home / ".config")
    store, cron = findings(1)
    assert "key_missing" in store and "recover" in store and "key in cron: key_missing" in cron
    write_facts(home, replace(read_facts(home), python="gone"))
    assert "venv: broken" in findings(1)[1]


def test_a_write_grant_with_a_local_terminal_is_a_warning(home, monkeypatch):
    monkeypatch.setattr(doctor, "has_write_access", lambda _: True)
    (warning,) = findings(0)
    assert "no hard boundary" in warning


def test_a_hook_or_a_mode_that_hermes_lacks_is_named(home):
    (home.root / "lacking.json").write_text('["pre_gateway_dispatch", "set_busy_session_handler"]')
    (home.root / "plugins.isolation").write_text("host")
    mode, hook, handler = findings(1)
    assert "plugins.isolation" in mode and "in_process" in mode
    assert "pre_gateway_dispatch" in hook
    assert "set_busy_session_handler" in handler and "mid-turn" in handler


def test_before_set_up_it_names_set_up(program):
    assert "setup" in findings(1)[0]
