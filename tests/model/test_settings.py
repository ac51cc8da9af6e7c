"""config.json as people really save it."""

import json
from datetime import time, timedelta

import pytest

from hermes_proactive.adapters.config_file import read_settings, update_settings
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.settings.parsing import parse_settings
from tests.support.profile import Profile
from tests.tools.generate import GENERATED

BASE = {"me": ["dana@example.com"], "timezone": "Europe/Berlin"}


def complaint(tmp_path, text):
    (tmp_path / "config.json").write_text(text)
    with pytest.raises(Problem) as raised:
        read_settings(tmp_path / "config.json")
    return str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_bom_and_crlf_change_nothing(tmp_path, encoding):
    (tmp_path / "config.json").write_bytes(
        json.dumps(BASE, indent=2).replace("\n", "\r\n").encode(encoding)
    )
    assert read_settings(tmp_path / "config.json") == parse_settings(BASE)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("9:00", time(9)),
        (9, time(9)),
        ("9pm", time(21)),
        ("21h30", time(21, 30)),
        ("12 am", time()),
        ("24:00", time()),
    ],
)
def test_times_as_people_type_them(typed, meant):
    assert parse_settings(BASE | {"quiet_hours": {"start": typed}}).quiet_hours.start == meant


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"nudge_per_day": 2}, ['"nudge_per_day"', '"nudges_per_day"']),
        ({"quiet_hours": {"strat": "9:00"}}, ['"quiet_hours.strat"', '"quiet_hours.start"']),
        ({"reply_days": 1}, ['"timing.reply_days"']),
        ({"sources": [{"type": "mail", "pth": "x"}]}, ["no. 1", '"sources.path"']),
        ({"timezone": "Berlin"}, ['"Europe/Berlin"']),
        ({"digest": {"at": "25:00"}}, ['"digest.at"', "25:00"]),
        ({"me": ["dana"]}, ["'dana' is not one mail address"]),
    ],
)
def test_a_mistake_is_named_with_its_likely_fix(tmp_path, change, words):
    text = complaint(tmp_path, json.dumps(BASE | change))
    assert all(word in text for word in words), text


def test_broken_json_names_the_line(tmp_path):
    assert "line 3" in complaint(tmp_path, '{\n"me": "a@b.c"\n"timezone": "UTC"}')
    assert '"me" is there twice' in complaint(tmp_path, '{"me": "a@b.c", "me": "d@e.f"}')


def test_a_broken_file_keeps_the_last_good_settings_and_is_told_once(tmp_path):
    profile = Profile(tmp_path)
    update_settings(profile.home.config, {"nudges_per_day": 1})
    profile.run("gate")
    for text in ("{", '{"me": }', "{}"):
        profile.home.config.write_text(text)
        profile.now += timedelta(minutes=1)
        profile.run("gate")
    (notice,) = profile.sent
    assert "line 1" in notice
    with profile.runtime() as runtime:
        assert runtime.settings.nudges_per_day == 1


def test_an_edit_ends_the_gates_sleep(tmp_path):
    profile = Profile(tmp_path)
    profile.run("gate")
    with profile.runtime() as runtime:
        assert not runtime.turns.is_due("gate", profile.now)
        update_settings(profile.home.config, {"language": "FR"})
        assert runtime.turns.is_due("gate", profile.now)


@pytest.mark.parametrize("path", GENERATED, ids=lambda path: path.name)
def test_generated_files_are_current(path):
    assert path.read_text(encoding="utf-8") == GENERATED[path](), (
        "run: python -m tests.tools.generate"
    )


@pytest.mark.parametrize(
    ("language", "words"),
    [("ko", "정수여야 해요"), ("zh", "必须是整数"), ("fr", "il faut un nombre entier")],
)
def test_broken_settings_are_told_in_the_owners_language(tmp_path, language, words):
    profile = Profile(tmp_path)
    update_settings(profile.home.config, {"language": language})
    profile.run("gate")
    profile.home.config.write_text(json.dumps(BASE | {"nudges_per_day": "many"}))
    profile.now += timedelta(minutes=1)
    profile.run("gate")
    (notice,) = profile.sent
    assert words in notice
    assert "Input" not in notice
