"""Telling apart the events to which a calendar gives one UID.

A UID should name one series. Some programs give theirs to every session of a course, or to every
event. Others leave an event's old versions in the file.
"""

from collections.abc import Sequence
from typing import NamedTuple

from hermes_proactive.model.events import distinct_uid
from hermes_proactive.model.sources import opaque


class Entry(NamedTuple):
    """One VEVENT: its text, and the properties that tell it from others, as written."""

    text: str
    title: str
    start: str
    sequence: int
    repeats: bool
    is_exception: bool  # to a series


def separate(uid: str, entries: Sequence[Entry]) -> dict[str, list[str]]:
    """The text of each series among the entries with one UID, under a UID of its own."""
    heads = _current([entry for entry in entries if not entry.is_exception])
    if len(heads) < 2:
        return {uid: [entry.text for entry in entries]}

    series = {head: [head.text] for head in heads}
    repeating = {head.title: head for head in heads if head.repeats}
    by_default = next(iter(repeating.values()), heads[0])
    for entry in entries:
        if entry.is_exception:
            series[repeating.get(entry.title, by_default)].append(entry.text)
    return {distinct_uid(uid, opaque(head.title, head.start)): series[head] for head in heads}


def _current(heads: Sequence[Entry]) -> list[Entry]:
    """The entries that are not an older version of another."""
    in_order = sorted(heads, key=lambda head: head.sequence)
    distinct = list({(head.title, head.start): head for head in in_order}.values())
    are_versions = len({head.sequence for head in distinct}) == len(distinct)
    if are_versions and distinct:
        return [in_order[-1]]
    return distinct
