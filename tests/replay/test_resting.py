"""Jobs that rest leave nothing undone."""

from datetime import timedelta

import pytest

from hermes_proactive.app.stages import dream, gate
from hermes_proactive.replay.play import staged
from hermes_proactive.replay.resting import RestingSync
from hermes_proactive.replay.scenario import load_scenario
from tests.support.needs import ROOT
from tests.support.week import PROMISE, played


def history_of(name):
    """What was said, and when each item and each decision changed."""
    with staged(load_scenario(ROOT / "data" / "scenarios" / f"{name}.json")) as player:
        player.play()
        stage = player.stage
        store = stage.runtime.store
        return {
            "messages": [stage.as_json(line) for line in stage.lines],
            "decisions": store.execute("SELECT * FROM decisions").fetchall(),
            "revisions": store.execute("SELECT item, at, actor FROM revisions").fetchall(),
        }


@pytest.mark.parametrize("name", ["gate-meeting-prep", "gate-mailbox-down", "gate-conflicts"])
def test_a_week_goes_the_same_way_if_no_job_ever_rests(name, monkeypatch):
    with_rests = history_of(name)
    monkeypatch.setattr(gate, "_sleeps_on", lambda _: False)
    monkeypatch.setattr(dream, "_sleep", lambda *_: None)
    monkeypatch.setattr(RestingSync, "_may_rest", lambda *_: False)
    assert with_rests["messages"]
    assert history_of(name) == with_rests


def test_an_idle_gate_weighs_the_items_only_a_few_times_a_day(monkeypatch):
    passes = []
    decide = gate.decide

    def counted(view, settings, now):
        passes.append(now)
        return decide(view, settings, now)

    monkeypatch.setattr(gate, "decide", counted)
    with played(PROMISE, end="03 00:00") as player:
        second_day = player.stage.now - timedelta(days=1)
        assert 4 <= sum(at > second_day for at in passes) <= 8
