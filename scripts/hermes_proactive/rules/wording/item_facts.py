"""An item's details under the names that phrases know them by: `step`, `was` and `facts`.

Owners' own phrases use these names and keys, so they do not change.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime

from hermes_proactive.model.details import EventDetails, Memory, WeekReport
from hermes_proactive.model.errands import Errand
from hermes_proactive.model.items import Item
from hermes_proactive.model.people import Address
from hermes_proactive.rules.wording.names import short_name

MOST_NAMES = 4


def step_of(item: Item) -> str:
    """The word by which a phrase picks one of its variants."""
    if item.notice:
        return item.notice.phrase
    if item.memory:
        return item.memory.matter
    return str(item.step or "")


def was_of(item: Item) -> datetime | None:
    """The earlier time that a phrase mentions."""
    if item.event:
        return item.event.former_start
    if item.notice:
        return item.notice.since
    if item.memory:
        return item.memory.booked
    return None


def facts_of(item: Item) -> Mapping[str, str]:
    """Whatever else the item's phrase needs, as text."""
    if item.event:
        return _event_facts(item.event)
    if item.notice:
        return item.notice.facts
    if item.memory:
        return _memory_facts(item.memory)
    if item.forged:
        return {"forged": "yes"}
    if item.errand:
        return _errand_facts(item.errand, item.person)
    if item.week:
        return _week_facts(item.week)
    if item.clue:
        return {"name": item.clue.name, "turn": str(item.clue.turn)}
    return {}


def _event_facts(event: EventDetails) -> dict[str, str]:
    facts = {}
    if event.clashes_with is not None:
        facts["other"] = event.clashes_with
    if event.all_day:
        facts["all_day"] = "yes"
    return facts


def _errand_facts(errand: Errand, sender: Address | None) -> dict[str, str]:
    """An organisation goes by its whole name."""
    name = short_name(sender, full=True)
    return {"matter": errand.matter, "amount": errand.amount, "sender": name}


def _memory_facts(memory: Memory) -> dict[str, str]:
    if memory.birthday:
        return {"day": str(memory.birthday), "rival": str(memory.rival_birthday or "")}
    if memory.addresses:
        return {"addresses": ", ".join(memory.addresses)}
    if memory.matter == "matters":
        return {"note": memory.note}
    return {}


def _week_facts(week: WeekReport) -> dict[str, str]:
    return {
        "kept": _count(week.kept),
        "slipped": _count(week.slipped),
        "spoke": _count(week.spoke),
        "useful": _count(week.useful),
        "open": _first_names(week.open_with),
        "addresses": " ".join(week.addresses),
    }


def _first_names(names: Sequence[str]) -> str:
    listed = ", ".join(names[:MOST_NAMES])
    if len(names) > MOST_NAMES:
        return f"{listed} +{len(names) - MOST_NAMES}"
    return listed


def _count(number: int) -> str:
    """Zero is the empty text, so that a phrase can test for it."""
    return str(number or "")
