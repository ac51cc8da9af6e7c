"""A kind or a reason that is only half added is found here."""

import pytest

from hermes_proactive.model.decisions import Reason
from hermes_proactive.model.details import EventDetails
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.settings import Settings
from hermes_proactive.rules.gate.decide import decide
from hermes_proactive.rules.gate.view import View
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.wording.voice import Voice
from tests.support.mail import ME, NOW

SETTINGS = Settings(me=[ME], timezone="Europe/Berlin")
VOICE = Voice(Schedule(SETTINGS), NOW)


@pytest.mark.parametrize("kind", Kind)
def test_the_gate_has_a_reason_for_every_kind(kind):
    event = EventDetails(title="Review", occurrences=(("uid", ""),))
    item = Item(id=1, key="key", kind=kind, opened_at=NOW, event=event)
    plan = decide(View(items=[item]), SETTINGS, NOW)
    assert plan.decisions.keys() == {item.id}


# Each notice names its own phrase.
@pytest.mark.parametrize("kind", [kind for kind in Kind if kind != Kind.NOTICE])
def test_every_kind_has_a_phrase(kind):
    assert VOICE.knows(f"{kind.traits.phrases}.{kind}")


@pytest.mark.parametrize("reason", Reason)
def test_every_reason_has_a_phrase(reason):
    assert VOICE.knows(f"why.{reason}")
