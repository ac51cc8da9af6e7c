"""Kills lose nothing and repeat nothing. The long run is the benchmark `kills`."""

import os

import pytest

from hermes_proactive.adapters.store.copies import opened_rows
from hermes_proactive.app.care import keys
from tests.support.chaos import Damage, Storm, die, fork, kill_at_statement, was_killed
from tests.support.mail import ME, raw_mail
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
    assert storm.rage(kills=60) == Damage(lost=[], twice=[], unheard=[])
    assert len(storm.requests) > 2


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
