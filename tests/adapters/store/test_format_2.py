"""An item of store format 1 means the same after the migration.

`format_1_items.jsonl` holds items as that format's release stored them in the sample scenarios.
"""

import json
from datetime import datetime
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from hermes_proactive.adapters.store.format_2 import upgrade_item, upgrade_revision
from hermes_proactive.model.items import Item, Revision
from hermes_proactive.rules.wording.item_facts import facts_of, step_of, was_of

LINES = Path(__file__).with_name("format_1_items.jsonl").read_text(encoding="utf-8").splitlines()
STORED = [json.loads(line) for line in LINES]
NOON = "2027-03-04T12:00:00Z"


def like(kind, **changes):
    stored = next(item for item in STORED if item["kind"] == kind)
    return stored | changes


VARIANTS = [
    like("memory", facts={"day": "03-02", "rival": "03-09"}),
    like("memory", step="matters", facts={"note": "my landlord"}),
    like("memory", step="matters", facts={"note": ""}),
    like("memory", step="mute", facts={"addresses": "a@example.org, b@example.org"}),
    like("memory", step="meeting", title="Review", was=NOON, facts={}),
    like("invite", facts={"all_day": "yes"}),
    like("conflict", facts={"other": ""}),
    like("conflict", events=[], start=None, end=None, facts={}),  # approved with a preview
    like("conflict", step="resolved"),
    like("occasion", events=[], start=None),  # learned from mail
    like("meeting_changed", step="cancelled", start=None),
    like("promise", step="gone"),
]


def moment(text):
    return text and datetime.fromisoformat(text)


@pytest.mark.parametrize("old", STORED + VARIANTS, ids=lambda old: f"{old['kind']}-{old['step']}")
def test_nothing_of_an_item_is_lost(old):
    adapter = TypeAdapter(Item)
    item = adapter.validate_python(upgrade_item(old))

    assert item.title == old["title"]
    assert item.happens_at == moment(old["start"])
    assert item.expires_at == moment(old["end"])
    assert was_of(item) == moment(old["was"])
    assert step_of(item) == old["step"]
    assert facts_of(item) == old["facts"]
    assert list(item.open_loops) == old["related"]
    assert [list(pair) for pair in item.occurrences] == old["events"]

    new = adapter.dump_python(item, mode="json")
    moved = {"title", "start", "end", "was", "step", "facts", "related", "events"}
    told_by_closed_at = {"cutoff"}
    for name, added_since in (("person", "written"), ("due", "part")):
        if new[name]:
            assert not new[name].pop(added_since)
    for name in old.keys() - moved - told_by_closed_at:
        assert new[name] == old[name]


def test_a_revision_is_upgraded_with_its_item():
    old = {"id": 3, "at": NOON, "actor": "owner", "cause": "add", "item": like("reminder")}
    revision = TypeAdapter(Revision).validate_python(upgrade_revision(old))
    assert (revision.id, revision.cause) == (3, "add")
    assert revision.item.reminder.text == old["item"]["title"]
