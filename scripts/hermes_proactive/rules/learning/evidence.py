"""The claims that a mail gives rise to, and what of that mail is shown with them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hermes_proactive.model.languages import pattern_for_any
from hermes_proactive.model.learning import Birthday, Claim, MeetingTime, MonthDay
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.people import Address, Owner, Person
from hermes_proactive.rules.reading.people import named
from hermes_proactive.rules.schedule import Schedule

WISH_CONFIDENCE = 0.8

# A wish that is for somebody else: "wish your mother a happy birthday".
_PASSED_ON = re.compile(pattern_for_any("learning", "passed_on_wishes"), re.IGNORECASE)


class Evidence(NamedTuple):
    """What a claim's mail said. It is empty once that mail is no longer held."""

    subject: str = ""
    quote: str = ""
    by_owner: bool = False


def claims_in(letter: Letter, owner: Owner, schedule: Schedule) -> Iterator[Claim]:
    """What one mail suggests. Anyone's can confirm a meeting; only the owner's shows a birthday."""
    mail = letter.envelope
    is_from_owner = mail.sender.email in owner.addresses
    others = [mail.sender]
    if is_from_owner:
        others = [person for person in mail.to if person.email not in owner.addresses]

    if letter.meeting and others:
        yield MeetingTime(
            key=f"meeting:{mail.message_id}",
            person=others[0],
            seen_at=mail.sent_at,
            confirmed=letter.meeting.at,
        )
    if is_from_owner and letter.birthday_wish:
        person = _who_is_wished(letter.birthday_wish, others)
        if person:
            day = MonthDay.of(schedule.day(mail.sent_at))
            yield Birthday.of(person, day, seen_at=mail.sent_at, confidence=WISH_CONFIDENCE)


def _who_is_wished(wish: str, recipients: list[Address]) -> Address | None:
    """The one recipient whom a wish names, or else its only recipient."""
    if _PASSED_ON.search(wish):
        return None
    words = tuple(re.findall(r"\w+", wish.casefold()))
    meant = named(words, recipients) or recipients
    if len(meant) != 1:
        return None
    return meant[0]


def evidence_in(letter: Letter, claim: Claim, person: Person | None) -> Evidence:
    """What a claim's mail said. `person` is whom it is about; a stranger is not quoted."""
    if person is None or not person.known:
        quote = ""
    elif letter.meeting and isinstance(claim, MeetingTime):
        quote = letter.meeting.quote
    else:
        quote = letter.birthday_wish
    by_owner = letter.envelope.sender.email != claim.person.email
    return Evidence(subject=letter.envelope.subject, quote=quote, by_owner=by_owner)
