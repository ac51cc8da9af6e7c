"""An item as its templates see it. A stranger's subject and words are not in it at all."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.model.due import Due
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import COMPANION_KINDS
from hermes_proactive.model.people import Person
from hermes_proactive.rules.gate.standing import days_ahead, is_doubtful, is_stranger
from hermes_proactive.rules.schedule import minutes
from hermes_proactive.rules.wording.neutral import Worded
from hermes_proactive.rules.wording.voice import Voice, short_name


@dataclass(frozen=True, kw_only=True)
class Shown:
    number: int | None
    kind: str
    step: str
    who: str
    title: str
    quote: str
    by_owner: bool
    stranger: bool
    doubtful: bool
    unsure: bool  # an earlier message about it may not have arrived
    due: Due | None
    deadline: datetime | None  # `due` as a moment
    overdue: bool
    days_ahead: int | None
    waited: int  # working days since it was raised
    usual_days: int | None  # in which this person answers, where learned and overrun
    just_now: bool  # it starts about now
    opened: datetime  # for what the owner waits for, when it was last raised
    start: datetime | None
    was: datetime | None
    link: Worded
    facts: Mapping[str, str]


def show(voice: Voice, item: Item, person: Person | None, *, unsure: bool = False) -> Shown:
    schedule, now = voice.schedule, voice.now
    stranger = is_stranger(item, person)
    since = item.raised_at if item.kind == "waiting" and item.raised_at else item.opened_at
    waited = schedule.working_days_between(schedule.day(since), schedule.day(now))
    usual = person.usual_days if person else None
    return Shown(
        number=item.number,
        kind=item.kind,
        step=item.step,
        who=short_name(item.person, full=stranger),
        title="" if stranger else item.title,
        quote="" if stranger else item.quote,
        by_owner=item.by_owner,
        stranger=stranger,
        doubtful=is_doubtful(item),
        unsure=unsure,
        due=item.due,
        deadline=schedule.deadline(item.due) if item.due else None,
        overdue=item.due is not None and now >= schedule.deadline(item.due),
        days_ahead=days_ahead(item, schedule, now),
        waited=waited,
        usual_days=usual if usual and not item.due and item.by_owner and waited > usual else None,
        just_now=item.start is not None and abs(now - item.start) < minutes(10),
        opened=since,
        start=item.start,
        was=item.was,
        link=Worded(item.link),
        facts=item.facts,
    )


def show_stored(voice: Voice, store: Store, item: Item, *, unsure: bool = False) -> Shown:
    return show(voice, item, store.person_of(item), unsure=unsure)


def summary(voice: Voice, item: Shown) -> Worded:
    if item.kind == "notice":
        return voice.say(item.step if "." in item.step else f"notices.{item.step}", item=item)
    if item.kind in COMPANION_KINDS:  # its lines take turns
        wordings = voice.say(f"companion.{item.kind}", item=item).split("\n")
        return Worded(wordings[int(item.facts["turn"]) % len(wordings)])
    return voice.say(
        f"{'dream' if item.kind in ('memory', 'week') else 'items'}.{item.kind}", item=item
    )


def line(voice: Voice, item: Shown) -> Worded:
    return voice.say("messages.line", item=item, summary=summary(voice, item))
