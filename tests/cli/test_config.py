import json

import pytest

from tests.support.profile import Profile, run_cli


@pytest.fixture
def config(tmp_path):
    return Profile(tmp_path).home.config


@pytest.mark.parametrize(
    ("key", "typed", "saved"),
    [
        ("nudges_per_day", "2", 2),
        ("Quiet_Hours.start", "10pm", "22:00"),
        ("digest.at", "7.30", "07:30"),
        ("companion.enabled", "on", True),
        ("working_days", "Sunday, mon", ["sun", "mon"]),
        ("working_days", '["tue", "wed"]', ["tue", "wed"]),
        ("presence.busy_apps", "", []),
    ],
)
def test_a_value_is_taken_as_typed_and_saved_clean(config, key, typed, saved):
    shown = f"{key.lower()}: {json.dumps(saved)}\n"
    assert run_cli("config", key, typed).stdout == shown
    assert run_cli("config", key).stdout == shown
    assert f'"{key.rpartition(".")[2]}": {json.dumps(saved)}' in json.dumps(
        json.loads(config.read_bytes())
    )


@pytest.mark.parametrize(
    ("key", "typed", "named"),
    [
        ("channel", "telegram:1", "Only the owner"),
        (" ME", "x@example.org", "Only the owner"),
        ("sources", "[]", "Only the owner"),
        ("actions.send", "true", "Only the owner"),
        ("actions", '{"send": true}', "Only the owner"),
        ("nudge_per_day", "2", 'did you mean "nudges_per_day"'),
        ("timezone.name", "UTC", "not a setting"),
        ("nudges_per_day", "-1", "nudges_per_day"),
        ("quiet_hours", "22:00", "quiet_hours"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(config, key, typed, named):
    before = config.read_bytes()
    done = run_cli("config", key, typed)
    assert done.exit_code == 1 and named in done.stderr
    assert config.read_bytes() == before


def test_without_a_key_every_setting_is_shown_with_its_value_and_meaning(config):
    run_cli("config", "digest.at", "7.30")
    shown = run_cli("config").stdout
    assert 'digest.at: "07:30"\n    When the day\'s digest is decided.' in shown
    assert "nudges_per_day: 4\n" in shown and "None" not in shown
