"""Kills and wrong clocks lose nothing and repeat nothing. The long run is the benchmark `kills`."""

import os
from datetime import timedelta

import pytest

from hermes_proactive.adapters.store.copies import opened_rows
from hermes_proactive.app.care import keys
from hermes_proactive.rules.schedule import DAY
from tests.support.chaos import Storm, die, fork, kill_at_statement, was_killed
from tests.support.mail import ME, NOW, raw_mail
from tests.support.profile import Profile

pytestmark = [
    pytest.mark.faults,
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]


@pytest.fixture
def profile(tmp_path):
    profile = Profile(tmp_path)
    profile.maildir.add(raw_mail("hello", "Thanks.", sender=ME, to="priya@example.org"))
    profile.maildir.add(raw_mail("ask", "Could you send the quote by Thursday?"))
    profile.run("sync", "dream")
    return profile


def test_five_jobs_at_once_killed_at_random(tmp_path):
    storm = Storm(tmp_path, seed=1)
    assert storm.rage(kills=60) == ([], [])
    assert len(storm.asked) > 2


@pytest.mark.parametrize("statement", range(0, 60, 3))
def test_key_rotation_can_be_killed_anywhere(profile, monkeypatch, statement):
    reseal = keys.reseal

    def doomed(store, cipher):
        kill_at_statement(store.connection, statement) if statement else die()
        reseal(store, cipher)

    monkeypatch.setattr(keys, "reseal", doomed)
    assert was_killed(fork(lambda: keys.rotate(profile.home))) or statement > 20
    with profile.runtime() as runtime:
        assert [item.quote for item in runtime.store.items.open()] == [
            "Could you send the quote by Thursday?"
        ]
        assert len(list(opened_rows(runtime.store, "letters"))) == 2


def visit(profile, moment):
    profile.now = moment
    profile.run("sync", "dream", "gate", "deliver")


def test_a_clock_that_jumps_a_year_ahead_and_back_loses_nothing(profile):
    visit(profile, NOW + 365 * DAY)
    visit(profile, NOW + 365 * DAY + timedelta(hours=1))
    assert profile.sent == []
    visit(profile, NOW + 3 * DAY)
    assert ["Due today" in text for text in profile.sent] == [True]


def test_a_clock_that_jumps_back_repeats_nothing(profile):
    for days in (3, 3.1, 4, -300, 2, 3, 3.1, 4, 5):
        visit(profile, NOW - timedelta(hours=1) + days * DAY)
    assert len(profile.sent) == 3  # the digest, the last call, and once when overdue
