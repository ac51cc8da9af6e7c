"""What the gate is shown, and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from hermes_proactive.model.decisions import Decision, Mode
from hermes_proactive.model.events import Event
from hermes_proactive.model.items import Item
from hermes_proactive.model.outbox import Mark, Message, Posting
from hermes_proactive.model.people import Person
from hermes_proactive.model.presence import DeskState
from hermes_proactive.model.values import frozen


@frozen
class Attention:
    """What the desktop shows of the owner right now."""

    state: DeskState = DeskState.UNKNOWN
    asleep: bool = False  # the owner said good night


@dataclass(frozen=True, kw_only=True)
class View:
    """Everything that a decision rests on, apart from the settings and the time."""

    items: Sequence[Item]  # the open ones
    marks: Mapping[int, Sequence[Mark]] = field(default_factory=dict)  # by item id
    recent: Sequence[Posting] = ()  # what counts as said since yesterday
    people: Mapping[str, Person] = field(default_factory=dict)  # by address
    weights: Mapping[str, float] = field(default_factory=dict)  # on the score, by kind
    stale: frozenset[str] = frozenset()  # source keys
    # For a stale mailbox whose older mail is still being read: since when none is missing.
    whole_since: Mapping[str, datetime] = field(default_factory=dict)
    catching_up: bool = False  # some source has yet to answer or fail, or to finish a backfill
    events: Sequence[Event] = ()  # those under way
    attention: Attention = field(default_factory=Attention)
    mode: Mode = field(default_factory=Mode)

    def person(self, item: Item) -> Person | None:
        if item.person is None:
            return None
        return self.people.get(item.person.email)

    def may_be_outdated(self, item: Item) -> bool:
        """Whether something that has not been read could have settled the item."""
        for source in self.stale.intersection(item.sources):
            since = self.whole_since.get(source)
            if since is None or item.opened_at <= since:
                return True
        return False

    def marks_of(self, item: Item) -> Sequence[Mark]:
        return self.marks.get(item.id, ())


@frozen
class Plan:
    """What to say now, and why each item is or is not in it."""

    messages: tuple[Message, ...]
    decisions: Mapping[int, Decision]  # one for every item
    empty_digest: bool  # today's digest was decided just now, and there is none
    wake_at: datetime  # unless the world changes, nothing needs deciding before this
    has_pressing: bool = False  # something is ready and waits for more than the next digest
    closing_times: tuple[datetime, ...] = ()  # when it gets too late for a mention
    lull_until: datetime | None = None  # before this, time alone changes nothing
