"""The item of a deadline."""

from dataclasses import replace

from hermes_proactive.model.errands import Matter
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.people import Address
from hermes_proactive.model.sources import opaque
from hermes_proactive.model.steps import Step
from hermes_proactive.rules.addresses import organisation_of
from hermes_proactive.rules.errands.tracking import Deadline
from hermes_proactive.rules.reading.patterns import lazy
from hermes_proactive.rules.schedule import DAY, Schedule

_OVER_WITH_THEIR_DAY = (Matter.TRIAL, Matter.RENEWS, Matter.CONFIRM, Matter.ACCEPT)
_LONGEST_NAME = 60
# A link, an address or a phone number in a sender's name.
_CONTACT_DETAIL = lazy(r"\S*(?:://|@|www\.)\S*|[+(]*\d(?:[ ()./-]*\d){4,}|\.[A-Za-z]{2,}\S*")


def deadline_item(deadline: Deadline, thread: int, schedule: Schedule) -> Item:
    """A deadline's item. It holds no words of an organisation's but its name."""
    errand = deadline.errand
    first = deadline.letters[0].envelope
    last = deadline.letters[-1].envelope
    item = Item(
        key=f"{Kind.DEADLINE}:{opaque(first.message_id, errand.note)}",
        kind=Kind.DEADLINE,
        thread=thread,
        about=deadline.about,
        step=Step.ASKED,
        opened_at=first.sent_at,
        raised_at=first.sent_at,  # a reminder does not bring back what the owner has closed
        last_at=last.sent_at,
        due=errand.due,
        errand=errand,
    )
    if errand.matter == Matter.NOTE:
        return replace(item, by_owner=True, quote=errand.note)
    if errand.matter in _OVER_WITH_THEIR_DAY:
        item = replace(item, expires_at=schedule.at(schedule.due_day(errand.due) + DAY))
    return replace(item, person=_without_contact_details(last.sender))


def _without_contact_details(sender: Address) -> Address:
    name = _CONTACT_DETAIL.sub("", sender.name[:_LONGEST_NAME])
    domain_name, _, _ = organisation_of(sender.email).partition(".")
    return replace(sender, name=" ".join(name.split()).strip(" -|:,()") or domain_name.title())
