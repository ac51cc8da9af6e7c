"""What is open in some files, found in memory by the same rules as in a real profile."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from hermes_proactive.adapters.sources.files.once import read_paths
from hermes_proactive.app.world.batches import read_batch
from hermes_proactive.app.world.owner import owner_of
from hermes_proactive.model.events import Event
from hermes_proactive.model.items import Item
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.people import Owner, Person
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.sources import Unreadable
from hermes_proactive.rules.errands.items import deadline_item
from hermes_proactive.rules.errands.senders import first_mails
from hermes_proactive.rules.errands.tracking import deadlines_among
from hermes_proactive.rules.identity.spellings import DotsInMemory, Spellings
from hermes_proactive.rules.loops.history import HistoryInMemory
from hermes_proactive.rules.loops.tracking import find_loops
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.situations.calendar import calendar_items
from hermes_proactive.rules.situations.events import merge_copies
from hermes_proactive.rules.situations.lifecycle import has_expired
from hermes_proactive.rules.situations.loops import loop_item, worth_keeping
from hermes_proactive.rules.situations.threading import group_threads
from hermes_proactive.rules.wording.lines import show, summary
from hermes_proactive.rules.wording.voice import Voice

# A scan stores nothing, so its threads have no numbers and its events no sources.
NO_THREAD = 0
NO_SOURCE = ""


@dataclass
class Scanned:
    """What a scan found, and how much it read."""

    items: list[tuple[Item, str]] = field(default_factory=list)  # with its summary; oldest first
    unreadable: list[Unreadable] = field(default_factory=list)
    mails: int = 0
    events: int = 0


def scan(paths: Sequence[Path], settings: Settings, now: datetime) -> Scanned:
    """Read mail and calendar files, and list what is open in them however old it is."""
    owner = owner_of(settings)
    schedule = Schedule(settings)
    result = Scanned()
    letters: list[Letter] = []
    first_at: dict[str, datetime] = {}  # by sender, also of mail that is not kept
    events: list[Event] = []
    for pulled in read_paths(paths, owner, now, settings.reading.horizon_days):
        batch, read = read_batch(pulled, owner)
        owner = owner.with_aliases(batch.aliases)
        letters.extend(filter(worth_keeping, read))
        for sender, sent_at in first_mails(read, owner).items():
            first_at[sender] = min(sent_at, first_at.get(sender, sent_at))
        events.extend(batch.events.values())
        result.unreadable.extend(batch.unreadable)
        result.mails += len(read)
    result.events = len(events)
    spellings = Spellings(owner, DotsInMemory(), is_on_record=owner.addresses.__contains__)
    letters = [spellings.in_letter(letter) for letter in letters]

    merged = merge_copies((NO_SOURCE, event) for event in events)
    items = _open_loops(letters, owner, schedule, now)
    for deadline in deadlines_among(letters, first_at, owner):
        item = deadline_item(deadline, NO_THREAD, schedule)
        if not (deadline.is_settled or has_expired(item, schedule, now)):
            items.append(item)
    items += calendar_items(merged, (), schedule, now)
    voice = Voice(schedule, now)
    result.items = [(item, _summary(voice, item)) for item in items]
    return result


def _open_loops(
    letters: Sequence[Letter], owner: Owner, schedule: Schedule, now: datetime
) -> list[Item]:
    """A loop is listed however old it is, but not a question whose moment has passed."""
    history = HistoryInMemory(letters, owner)
    items = []
    for thread in group_threads(letters):
        for loop in find_loops(thread, owner, history):
            item = loop_item(loop, NO_THREAD, schedule)
            if loop.open and (item.expires_at is None or now < item.expires_at):
                items.append(item)
    return sorted(items, key=lambda item: item.opened_at)


def _summary(voice: Voice, item: Item) -> str:
    """Nothing here reaches a chat, so nobody needs to be treated as a stranger."""
    person = None
    if item.person:
        person = Person(item.person, known=True)
    return summary(voice, show(voice, item, person, is_known=lambda _: True))
