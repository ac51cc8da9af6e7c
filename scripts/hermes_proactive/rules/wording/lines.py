"""Word one item."""

from collections.abc import Mapping
from datetime import date, datetime

from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import COMPANION_KINDS, Kind
from hermes_proactive.model.people import Address, Owner, Person
from hermes_proactive.rules.gate.standing import days_ahead, is_stranger
from hermes_proactive.rules.reading.setting import Setting
from hermes_proactive.rules.schedule import minutes
from hermes_proactive.rules.situations.confidence import is_doubtful
from hermes_proactive.rules.wording.gist import gist
from hermes_proactive.rules.wording.item_facts import facts_of, step_of, was_of
from hermes_proactive.rules.wording.neutral import Worded, as_typed
from hermes_proactive.rules.wording.shown import Shown
from hermes_proactive.rules.wording.titles import IsKnown, event_title, title_of
from hermes_proactive.rules.wording.voice import Voice

JUST_NOW = minutes(10)


def _nobody(_: Address) -> bool:
    return False


def show(
    voice: Voice,
    item: Item,
    person: Person | None,
    *,
    unsure: bool = False,
    is_known: IsKnown = _nobody,
) -> Shown:
    """What may be said about an item at the voice's moment. `is_known` judges who sent an event."""
    schedule = voice.schedule
    now = voice.now

    stranger = is_stranger(item, person)
    title = title_of(voice, item, is_known)
    quote = item.quote
    if stranger:
        title = ""
    if stranger or not schedule.settings.wording.quotes:
        quote = ""
    if item.reminder and item.by_owner:
        title = as_typed(item.reminder.text)

    deadline = None
    if item.due:
        deadline = schedule.deadline(item.due)

    opened = _counted_from(item)
    waited = schedule.working_days_between(schedule.day(opened), schedule.day(now))
    return Shown(
        number=item.number,
        kind=item.kind,
        step=step_of(item),
        who=voice.names.of(item.person, full=stranger),
        title=title,
        quote=quote,
        gist=_gist(voice, item, quote),
        by_owner=item.by_owner,
        stranger=stranger,
        doubtful=is_doubtful(item, person),
        unsure=unsure,
        due=item.due,
        deadline=deadline,
        overdue=deadline is not None and now >= deadline,
        days_ahead=days_ahead(item, schedule, now),
        waited=waited,
        usual_days=_usual_days_if_overrun(item, person, waited),
        just_now=item.happens_at is not None and abs(now - item.happens_at) < JUST_NOW,
        opened=opened,
        start=item.happens_at,
        was=was_of(item),
        reminder=item.reminder,
        link=Worded(item.link),
        facts=_facts(voice, item, is_known),
        away_until=_away_until(person, schedule.day(now)),
    )


def summary(voice: Voice, item: Shown) -> Worded:
    """The item in a sentence. The table of kinds says under which topic its phrase stands."""
    if item.kind == Kind.NOTICE:
        return _notice(voice, item)
    if item.kind in COMPANION_KINDS:
        return _small_talk(voice, item)
    return voice.say(f"{Kind(item.kind).traits.phrases}.{item.kind}", item=item)


def line(voice: Voice, item: Shown) -> Worded:
    """The item as it stands in a list, with its number."""
    return voice.say("messages.line", item=item, summary=summary(voice, item))


def brief_line(voice: Voice, item: Shown) -> Worded:
    """A loop that is only listed: its number, the person and the words."""
    return voice.say("messages.brief", item=item)


def _gist(voice: Voice, item: Item, quote: str) -> str:
    if not quote or not item.kind.traits.is_loop:
        return ""
    written = None
    if item.due:
        settings = voice.schedule.settings
        owner = Owner(frozenset(settings.me), settings.timezone)
        written = Setting.of_mail(item.opened_at, owner)
    is_owed_to_writer = item.by_owner == (item.kind == Kind.WAITING)
    return gist(quote, asks=is_owed_to_writer, written=written)


def _facts(voice: Voice, item: Item, is_known: IsKnown) -> Mapping[str, str]:
    facts = dict(facts_of(item))
    if item.event and "other" in facts:
        facts["other"] = event_title(voice, facts["other"], item.event.other_organizer, is_known)
    return facts


def _away_until(person: Person | None, today: date) -> date | None:
    if person and person.away_until and today <= person.away_until:
        return person.away_until
    return None


def _counted_from(item: Item) -> datetime:
    """A wait begins anew when the owner asks again."""
    if item.kind == Kind.WAITING and item.raised_at:
        return item.raised_at
    return item.opened_at


def _usual_days_if_overrun(item: Item, person: Person | None, waited: int) -> int | None:
    """The days in which the person usually answers, if an undated question has waited longer."""
    if person is None or not person.usual_days:
        return None
    if item.due or not item.by_owner or waited <= person.usual_days:
        return None
    return person.usual_days


def _notice(voice: Voice, item: Shown) -> Worded:
    """A notice's step names its phrase, which is in `notices` unless it gives another topic."""
    if "." in item.step:
        return voice.say(item.step, item=item)
    return voice.say(f"notices.{item.step}", item=item)


def _small_talk(voice: Voice, item: Shown) -> Worded:
    """The lines of the phrase take turns."""
    wordings = voice.say(f"companion.{item.kind}", item=item).split("\n")
    turn = int(item.facts["turn"])
    return Worded(wordings[turn % len(wordings)])
