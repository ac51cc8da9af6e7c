"""Which addresses are one person, and how fast each side answers. Pure."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import median_high

from hermes_proactive.model.learning import Habit
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.mail import Envelope
from hermes_proactive.model.people import Address, Owner, Person
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.situations.threading import group_threads

_ROLE = re.compile(r"@|\b(?:team|support|service|office|sales|équipe)\b|팀|센터|客服|团队")


class Circles(dict[str, tuple[str, ...]]):
    """From an address to all that go with it, in order."""

    def of(self, person: Address) -> tuple[str, ...]:
        return self.get(person.email, (person.email,))


def find_circles(people: Iterable[Person], *, by_name_alone: bool = False) -> Circles:
    """The same full name and the same word before the @. Anyone can borrow both, so only addresses that the owner
    has written to count. The name alone is enough for a question, never for an effect."""
    groups = defaultdict(list)
    for person in people:
        name, email = person.address.name.casefold(), person.address.email
        words = sorted(re.findall(r"\w\w+", name))
        is_full = len(words) > 1 or re.fullmatch("[가-힣一-鿿]{3}", name)
        if person.known and is_full and not _ROLE.search(name):
            groups[
                tuple(words), "" if by_name_alone else re.sub(r"[+@].*|[._-]", "", email)
            ].append(email)
    return Circles({email: tuple(sorted(emails)) for emails in groups.values() for email in emails})


def _answers(thread: Sequence[Letter]) -> Iterator[tuple[Envelope, Envelope]]:
    mails = {
        letter.envelope.message_id: letter.envelope
        for letter in thread
        if letter.origin == "person"
    }
    for answer in mails.values():
        if parents := [mails[parent] for parent in answer.parents if parent in mails]:
            yield parents[-1], answer


def find_habits(
    letters: Iterable[Letter], circles: Circles, owner: Owner, schedule: Schedule
) -> Iterator[Habit]:
    """A thread counts once for each side, by its first answer."""
    exchanges = defaultdict[tuple[bool, tuple[str, ...]], dict[int, tuple[Envelope, Envelope]]](
        dict
    )
    for number, thread in enumerate(group_threads(letters)):
        for asked, answer in _answers(thread):
            by_owner = answer.sender.email in owner.addresses
            own, theirs = (answer, asked) if by_owner else (asked, answer)
            addresses = circles.of(theirs.sender)
            two_sides = own.sender.email in owner.addresses and owner.addresses.isdisjoint(
                addresses
            )
            if two_sides and any(person.email in addresses for person in own.to):
                exchanges[by_owner, addresses].setdefault(number, (asked, answer))
    for (by_owner, _), by_thread in exchanges.items():
        pairs = sorted(by_thread.values(), key=lambda pair: pair[1].sent_at)
        if len(pairs) >= schedule.settings.dream.observations:
            days = [
                schedule.working_days_between(*(schedule.day(mail.sent_at) for mail in pair))
                for pair in pairs
            ]
            asked, answer = pairs[-1]
            yield Habit(
                person=asked.sender if by_owner else answer.sender,
                side="owner" if by_owner else "person",
                days=max(1, median_high(days)),
                answers=tuple(mail.message_id for _, mail in pairs),
                last_at=answer.sent_at,
            )
