"""What clashes, whose absence an event is, and what stays the same event."""

from dataclasses import replace
from datetime import timedelta

import pytest

from hermes_proactive.model.events import Event
from hermes_proactive.model.people import Address
from hermes_proactive.rules.situations import clashes as module
from hermes_proactive.rules.situations.events import is_meeting, is_out_of_office, merge_copies
from tests.support import week
from tests.support.mail import NOW

TOM = Address("tom@example.org")


def event(title, start, end, **fields):
    times = {"start": NOW + timedelta(hours=start), "end": NOW + timedelta(hours=end)}
    return Event(**{"uid": title, "title": title, **times, **fields})


def meeting(title, start, end, **fields):
    return event(title, start, end, organizer=TOM, guests=(TOM,), **fields)


def pairs(*events):
    found = module.clashes(merge_copies(("", one) for one in events))
    return ["+".join(sorted([earlier.event.title, later.event.title])) for earlier, later in found]


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ([event("Site", 0, 9), meeting("A", 0, 1), meeting("B", 8, 9)], []),
        ([event("Site", 0, 9), meeting("A", 1, 3), meeting("B", 2, 4)], ["A+B"]),
        ([event("Site", 0, 4), meeting("A", 3, 5)], ["A+Site"]),
        ([event("Errand", 0, 3), meeting("A", 1, 2)], ["A+Errand"]),
        ([meeting("Workshop", 0, 9), meeting("A", 1, 2)], ["A+Workshop"]),
        ([event("Busy", 1, 2), meeting("A", 1, 2), meeting("B", 1.5, 3)], ["A+B"]),
        ([event("Busy (via Sync)", 0.75, 2.25), event("A", 1, 2)], []),
        ([event("바쁨", 1, 2), event("", 1, 2), meeting("A", 1, 2)], []),
        ([event("Busy", 1, 2), meeting("A", 1.5, 3)], ["A+Busy"]),
        ([event("Busy bees", 1, 2), meeting("A", 1, 2)], ["A+Busy bees"]),
        ([meeting("Canceled: B", 1, 2), meeting("Annulé : C", 1, 2), event("A", 1, 2)], []),
        ([meeting("Cancelled orders", 1, 2), event("A", 1, 2)], ["A+Cancelled orders"]),
        ([meeting("Tom OOO", 0, 9), event("A", 1, 2)], []),
        ([meeting("Tom in Spain", 0, 72, type="outOfOffice"), event("A", 1, 2)], []),
        ([meeting("Visit", 0, 3, type="outOfOffice"), event("A", 1, 2)], ["A+Visit"]),
        ([event("A", 1, 3, uid="1"), event("B", 2, 4, uid="1")], ["A+B"]),
        ([event("A", 1, 3), event("A", 2, 4)], []),
    ],
)
def test_what_clashes(events, expected):
    assert pairs(*events) == expected


def test_a_pile_of_events_is_not_compared_pair_by_pair(monkeypatch):
    compared = []
    monkeypatch.setattr(module, "_is_nested", lambda *pair: compared.append(pair))
    pairs(*(event(f"E{number}", number / 1000, 5) for number in range(300)))
    assert 300 < len(compared) <= 300 * module.MOST_CLASHES


def test_an_absence_is_its_organisers():
    theirs = meeting("Out of office", 0, 48, type="outOfOffice")
    assert not is_out_of_office(theirs)
    assert not is_meeting(replace(theirs, type="default"))
    assert is_out_of_office(replace(theirs, organizer=None))
    assert is_out_of_office(event("Vacation Mallorca", 0, 48, guests=(TOM,)))
    assert not is_out_of_office(event("Parental leave", 0, 1, guests=(TOM,)))


def test_outlooks_canceled_title_is_told_as_a_cancellation():
    times = ("02 10:00", "02 11:00")
    lines = week.play(
        week.event(week.BEFORE, "e", "Budget", *times, organizer=week.TOM),
        week.event("01 15:00", "e", "Canceled: Budget", *times, organizer=week.TOM),
        end="01 16:00",
    )
    assert week.timeline(lines, "meeting_changed") == ["01 15:00 nudge"]
    assert "Canceled:" not in lines[0]["text"]


def test_a_feed_that_changes_its_uids_says_one_clash_once_and_a_move_as_a_move():
    def fetch(at, number, start="02 10:30"):
        return [
            week.event(at, "a", "Dentist", "02 10:00", "02 11:00", uid=f"a{number}"),
            week.event(at, "b", "Review", start, "02 12:00", uid=f"b{number}", organizer=week.TOM),
        ]

    steps = [*fetch("01 12:00", 1), *fetch("01 14:00", 2), *fetch("01 16:00", 3, "02 11:30")]
    lines = week.play(*steps, end="01 18:00")
    assert week.timeline(lines, "conflict") == ["01 12:00 nudge"]
    assert week.timeline(lines, "meeting_changed") == ["01 16:00 nudge"]
