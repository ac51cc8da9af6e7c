import json
import shutil

import pytest
from click.testing import CliRunner

from hermes_proactive import wiring
from hermes_proactive.adapters.config_file import read_settings
from hermes_proactive.adapters.host.survey import Survey
from hermes_proactive.app import mode
from hermes_proactive.cli import cli
from hermes_proactive.install import jobs
from hermes_proactive.install.setup import Answers, settings_with
from hermes_proactive.install.update import update
from hermes_proactive.model.home import Home
from tests.support.profile import run_cli
from tests.support.programs import HERMES

FIRST = ("--me", "dana@example.com", "--timezone", "europe/berlin")


@pytest.fixture(autouse=True)
def home(program, monkeypatch):
    monkeypatch.setattr("hermes_proactive.cli.setup.has_desktop", lambda: False)
    return Home.current()


def setup(*arguments, status=0):
    result = CliRunner().invoke(
        cli, ["setup", "--yes", *map(str, arguments)], catch_exceptions=False
    )
    assert result.exit_code == status, result.output
    return result


def test_the_console_needs_no_hermes_and_starts_in_shadow(home, scratch_home):
    said = setup(*FIRST, "--channel", "console").stdout
    assert str(scratch_home / ".config" / "hermes-proactive") in said
    assert "nothing is scheduled" in said and "shadow" in said
    assert all(jobs.launcher_path(home, job).is_file() for job in jobs.JOBS)


def test_running_it_again_keeps_settings_and_adds_only_what_is_new(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.mbox", "b.mbox", "c.ics"):
        (tmp_path / name).touch()
    setup(
        *FIRST,
        "--me",
        "d@work.example",
        "--channel",
        "Console",
        "--mail",
        "a.mbox",
        "--active",
        "--owner",
        "42",
    )
    home.config.write_text(
        json.dumps({**json.loads(home.config.read_bytes()), "nudges_per_day": 2})
    )
    jobs.launcher_path(home, "gate").unlink()
    setup(
        "--mail", tmp_path / "a.mbox", "--mail", "b.mbox", "--calendar", "c.ics", "--language", "FR"
    )
    with wiring.open_runtime(home) as runtime:
        settings = runtime.settings
        assert runtime.store.mode.active and mode.pinned_owner(runtime.store).user_id == "42"
    assert [source.path for source in settings.sources] == [
        str(tmp_path / n) for n in ("a.mbox", "b.mbox", "c.ics")
    ]
    assert (settings.nudges_per_day, settings.language, settings.timezone) == (
        2,
        "fr",
        "Europe/Berlin",
    )
    assert settings.me == ("dana@example.com", "d@work.example")
    assert jobs.launcher_path(home, "gate").is_file()


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (("--me", "dana@example.com"), "--timezone and --channel"),
        ((*FIRST, "--channel", "telegram"), "--hermes"),
        ((*FIRST, "--channel", "telegram", "--hermes", "nowhere"), "nowhere"),
        ((*FIRST, "--channel", "console", "--mail", "absent.mbox"), "absent.mbox"),
        ((*FIRST, "--channel", "console", "--calendar", ""), "--calendar"),
        ((*FIRST, "--channel", "console", "--timezone", "Europe/Berlim"), "Europe/Berlin"),
    ],
)
def test_a_wrong_answer_is_named_and_leaves_nothing(home, arguments, named):
    assert named in setup(*arguments, status=1).stderr
    assert not home.state.exists()


def test_a_source_that_cannot_be_read_is_named_at_once(tmp_path):
    (tmp_path / "notes.ics").write_text("Not a calendar.")
    assert (
        "notes.ics"
        in setup(*FIRST, "--channel", "console", "--calendar", tmp_path / "notes.ics").stderr
    )


def test_a_broken_config_is_not_overwritten(home):
    setup(*FIRST, "--channel", "console")
    home.config.write_text('{\n"nudges_per_day": 2,,')
    assert "line 2" in setup(*FIRST, "--channel", "console", status=1).stderr
    assert home.config.read_text().endswith(",,")


def test_a_hermes_that_exits_zero_without_effect_is_a_failure(program):
    program("hermes", "print('Failed to create job: no croniter')")
    assert "no croniter" in setup(*FIRST, "--channel", "ntfy", status=1).stderr


def test_jobs_are_repaired_and_others_left_alone(home, program, monkeypatch):
    program("hermes", HERMES)
    with monkeypatch.context() as patch:
        patch.setattr("hermes_proactive.cli.setup.has_desktop", lambda: True)
        setup(*FIRST, "--channel", "ntfy", "--secrets", "file")
    file = home.root / "cron" / "jobs.json"
    snapshot, sync, gate, deliver, _ = json.loads(file.read_bytes())["jobs"]
    theirs = {"id": "1", "name": "water the plants"}
    damaged = [
        theirs,
        snapshot,
        sync,
        {**sync, "id": "2"},
        {**gate, "enabled": False},
        {**deliver, "no_agent": False},
    ]
    file.write_text(json.dumps({"jobs": damaged}))
    assert "hermes cron create '*/5 * * * *' --name proactive-sync" in setup().stdout
    now = json.loads(file.read_bytes())["jobs"]
    assert now[:3] == [theirs, snapshot, sync]
    assert [
        job.is_met_by(entry) for job, entry in zip(jobs.JOBS.values(), now[1:], strict=True)
    ] == [True] * 5


def sent(home):
    return (home.root / "sent").read_text().splitlines() if (home.root / "sent").exists() else []


@pytest.fixture
def knows(program, monkeypatch):
    """A Hermes with a private Telegram chat, whose owner lives in Seoul."""
    program("hermes", HERMES)
    found = Survey(
        {"telegram": "42", "ntfy": None},
        {"telegram": ["7", "42"]},
        [],
        None,
        "Asia/Seoul",
        "ko",
        "local",
    )
    monkeypatch.setattr("hermes_proactive.install.setup.survey", lambda _: found)
    return found


def test_what_hermes_knows_need_not_be_typed(home, knows):
    assert "gateway start" in setup("--me", "dana@example.com").stdout
    with wiring.open_runtime(home) as runtime:
        settings = runtime.settings
        assert mode.pinned_owner(runtime.store) == mode.Pin("telegram", "42")
    assert (settings.channel, settings.timezone, settings.language) == (
        "telegram",
        "Asia/Seoul",
        "ko",
    )


def test_a_group_is_refused_as_the_channel(home, knows):
    knows.homes["telegram"] = "-1001"
    assert "group" in setup(*FIRST, status=1).stderr
    assert not home.state.exists()


@pytest.mark.parametrize(
    ("error", "tries"), [("All connection attempts failed", 2), ("Timed out", 1), ("", 1)]
)
def test_the_first_message_is_sent_again_only_if_it_certainly_did_not_leave(
    home, knows, error, tries
):
    (home.root / "error").write_text(error)
    setup(*FIRST)
    (home.root / "error").write_text("")
    setup()
    setup()
    assert len(sent(home)) == tries and "/nudge on" in sent(home)[0]


def test_a_plugin_that_hermes_did_not_enable_is_a_failure(home, program):
    program(
        "hermes",
        f"if 'enable' in sys.argv:\n    print('Config is managed.')\n    sys.exit()\n{HERMES}",
    )
    assert "Config is managed." in setup(*FIRST, "--channel", "ntfy", status=1).stderr


def talk(*typed):
    return run_cli("setup", input="".join(f"{line}\n" for line in typed))


def test_the_conversation_mends_wrong_answers_and_resumes(home, knows, tmp_path):
    addresses = ("dana", "dana@example.com, d@work.example")
    corrections = ("n", "4, 5", "Europe/Pariss", "fr", "lyon", "6 7", "10pm to 6:30am", "y")
    first = talk(*addresses, *corrections, "")
    assert first.exit_code == 1  # stopped at the question about the mailbox
    assert "not one mail address" in first.stdout and 'did you mean "Europe/Paris"' in first.stdout
    assert "Chat for nudges [" not in first.stdout
    (tmp_path / "a.mbox").touch()
    second = talk("", "./absent", f"'{tmp_path / 'a.mbox'}'", "none", "")
    assert second.exit_code == 0, second.output
    assert "Not linked" in second.stdout and "would have said" in second.stdout
    assert "recovery key" not in first.stdout + second.stdout  # this is no terminal
    settings = read_settings(home.config)
    assert (settings.me, settings.timezone) == (
        ("dana@example.com", "d@work.example"),
        "Europe/Paris",
    )
    assert (settings.quiet_hours.start.hour, settings.wording.model, len(settings.sources)) == (
        22,
        True,
        1,
    )
    assert settings.holidays == "FR"  # proposed from the time zone, and never asked
    assert len(sent(home)) == 1 and "répondez" in json.loads(sent(home)[0])


def test_the_conversation_runs_connect_and_survives_its_failure(home, monkeypatch):
    monkeypatch.setattr("hermes_proactive.cli.interview.get_localzone_name", lambda: "UTC")
    done = talk("dana@example.com", "Munich", "", "none", "not an address", "")
    assert done.exit_code == 0, done.output
    assert "Not linked: The address must begin with https://" in done.stdout


@pytest.mark.parametrize(
    ("city", "zone"),
    [
        ("berlin", "Europe/Berlin"),
        ("new york", "America/New_York"),
        ("São Paulo", "America/Sao_Paulo"),
        ("San Francisco", "America/Los_Angeles"),
        ("서울", "Asia/Seoul"),
        ("GMT+2", "Etc/GMT-2"),
    ],
)
def test_a_city_will_do_for_a_zone(home, city, zone):
    answers = Answers(me=["dana@example.com"], timezone=city, channel="console")
    assert settings_with(answers, home).timezone == zone


def test_a_digest_inside_quiet_hours_gets_a_warning():
    assert "digest.at" not in setup(*FIRST, "--channel", "console").stderr
    assert "inside quiet hours" in run_cli("config", "digest.at", "6:30").stderr
    assert "inside quiet hours" in setup().stderr
    assert not run_cli("config", "quiet_hours.end", "6:00").stderr


@pytest.mark.parametrize(("gateway", "verb"), [(None, "start"), (1, "restart")])
def test_the_terminal_and_the_chat_agree_on_what_the_gateway_needs(home, program, gateway, verb):
    program("hermes", HERMES)
    (home.root / "survey.json").write_text(json.dumps({"gateway": gateway}))
    said = setup(*FIRST, "--channel", "telegram").stdout
    assert f"{verb} the gateway: hermes -p default gateway {verb}" in said
    assert f"\n{verb.title()} Hermes's gateway" in json.loads(sent(home)[0])


def names(home):
    return [
        job["name"] for job in json.loads((home.root / "cron" / "jobs.json").read_bytes())["jobs"]
    ]


def test_uninstall_needs_no_store_and_keeps_the_data(home, knows):
    setup(*FIRST)
    home.store.write_text("damaged")
    assert "purge" in run_cli("uninstall").stdout
    assert names(home) == [] and home.store.exists() and home.config.exists()
    assert not [
        *home.root.glob("scripts/*"),
        *home.root.glob("plugins/*"),
        *home.root.glob("enabled"),
    ]
    assert "Nothing was installed" in run_cli("uninstall").stdout


def test_uninstall_without_hermes_names_the_jobs_that_are_left(home, knows, tmp_path):
    setup(*FIRST)
    (tmp_path / "bin" / "hermes").unlink()
    assert run_cli("uninstall").stdout.count("hermes cron remove") == 4
    assert not list(home.root.glob("scripts/*"))


def test_only_a_profile_that_really_moved_is_adopted(home, knows, tmp_path, monkeypatch):
    setup(*FIRST, "--active")
    moved = Home(shutil.copytree(home.root, tmp_path / "moved").resolve())
    monkeypatch.setenv("HERMES_HOME", str(moved.root))
    assert "adopt" in setup(status=1).stderr
    assert "still in" in run_cli("adopt").stderr
    shutil.rmtree(home.root)
    assert run_cli("adopt").exit_code == 0
    with wiring.open_runtime(moved) as runtime:
        assert runtime.store.mode.active
    assert json.loads((moved.state / "install.json").read_bytes())["home"] == str(moved.root)
    assert len(names(moved)) == 4


def test_an_update_mends_the_plugin_and_leaves_a_paused_job_paused(home, knows):
    setup(*FIRST, "--active")
    file, stale = (
        home.root / "cron" / "jobs.json",
        home.root / "plugins" / "hermes-proactive" / "old.py",
    )
    sync, gate, *_ = json.loads(file.read_bytes())["jobs"]
    file.write_text(json.dumps({"jobs": [{**sync, "enabled": False}, gate]}))
    stale.touch()
    update(home)
    assert [job["enabled"] for job in json.loads(file.read_bytes())["jobs"]] == [
        False,
        True,
        True,
        True,
    ]
    assert not stale.exists() and stale.with_name("plugin.yaml").exists()
