"""A mailbox and a calendar that hold what the scenario's steps put in them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time
from email.utils import parseaddr
from itertools import islice
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr

from hermes_proactive.model.errors import Problem, SourceProblem
from hermes_proactive.model.events import Event
from hermes_proactive.model.mail import Envelope, Mail
from hermes_proactive.model.people import Address, Owner
from hermes_proactive.model.sources import Arrival, Batch, Pull, opaque
from hermes_proactive.replay.scenario import EventStep, MailStep
from hermes_proactive.rules.schedule import DAY

MOST_OCCURRENCES = 2000


def address(text: str) -> Address:
    name, bracket, rest = text.rpartition("<")
    if bracket:  # a name is taken as it is written, whatever punctuation it holds
        return Address(rest.rstrip("> ").lower(), name.strip().strip('"'))
    return Address(parseaddr(text)[1].lower() or text.lower())


def message_id(step: MailStep) -> str:
    given = (value.strip() for name, value in step.headers.items() if name.lower() == "message-id")
    return next(given, f"<{step.id}@replay.invalid>")


def as_mail(step: MailStep, sent_at: datetime, parents: tuple[str, ...]) -> Mail:
    envelope = Envelope(
        message_id(step),
        sent_at,
        address(step.sender),
        tuple(map(address, step.to)),
        tuple(map(address, step.cc)),
        tuple(address(value) for name, value in step.headers.items() if name.lower() == "reply-to"),
        step.subject,
        parents,
    )
    headers = {name.lower(): value for name, value in step.headers.items()}
    text, html = ("", step.body) if step.html else (step.body, "")
    kind = (
        headers.get("content-type", "text/html" if step.html else "text/plain")
        .partition(";")[0]
        .strip()
        .lower()
    )
    return Mail(envelope, text, html, headers, content_types=(kind,), draft=step.draft)


@dataclass
class Mailbox:
    mails: list[Mail] = field(default_factory=list)
    up: bool = True

    def pull(self, pull: Pull) -> Iterator[Batch]:
        if not self.up:
            raise SourceProblem("unreachable", "The mailbox does not answer.")
        read = pull.cursor.get("read", 0)
        if new := self.mails[read:]:
            arrivals = tuple(Arrival(str(ref), mail) for ref, mail in enumerate(new, read))
            yield Batch({"read": len(self.mails)}, mails=arrivals)


@dataclass
class Calendar:
    owner: Owner
    horizon_days: int
    entries: dict[str, EventStep] = field(default_factory=dict)
    version: int = 0

    def put(self, step: EventStep) -> None:
        if step.rrule:
            self._starts(
                step, datetime.now(UTC), datetime.now(UTC)
            )  # a broken rule is the scenario's error
        self.entries[step.id] = step
        self.version += 1

    def remove(self, step_id: str) -> None:
        self.version += self.entries.pop(step_id, None) is not None

    def pull(self, pull: Pull) -> Iterator[Batch]:
        cursor = {"version": self.version, "day": pull.now.date().isoformat()}
        if cursor != pull.cursor:
            first, last = pull.now - 2 * DAY, pull.now + self.horizon_days * DAY
            events = {
                opaque(step.id, event.occurrence): event
                for step in self.entries.values()
                for event in self._occurrences(step, first, last)
            }
            yield Batch(cursor, events=events, gone=tuple(pull.known() - events.keys()))

    def _local(self, value: datetime | date) -> datetime:
        zone = ZoneInfo(self.owner.timezone)
        if not isinstance(value, datetime):
            return datetime.combine(value, time(), zone)
        return value.astimezone(zone) if value.tzinfo else value.replace(tzinfo=zone)

    def _starts(self, step: EventStep, first: datetime, last: datetime) -> list[datetime]:
        start = self._local(step.start)
        if not step.rrule:
            return [start] if first <= start <= last else []
        after, before = (self._local(moment).replace(tzinfo=None) for moment in (first, last))
        try:
            rule = rrulestr(step.rrule, dtstart=start.replace(tzinfo=None), ignoretz=True)
        except (ValueError, TypeError) as error:
            raise Problem(
                "bad_scenario", f'The rrule of event "{step.id}" cannot be read: {error}.'
            ) from error
        found: list[datetime] = []
        for moment in islice(rule, 50 * MOST_OCCURRENCES):
            if moment > before or len(found) == MOST_OCCURRENCES:
                break
            if moment >= after:
                found.append(self._local(moment))
        return found

    def _occurrences(self, step: EventStep, first: datetime, last: datetime) -> Iterator[Event]:
        start, end = self._local(step.start), self._local(step.end)
        organizer = address(step.organizer) if step.organizer else None
        event = Event(
            uid=step.uid or step.id,
            title=step.title,
            start=start,
            end=end,
            all_day=not isinstance(step.start, datetime),
            organizer=organizer
            if organizer and organizer.email not in self.owner.addresses
            else None,
            guests=tuple(
                guest
                for guest in map(address, step.guests)
                if guest.email not in self.owner.addresses
            ),
            response=step.response,
            free=step.free,
            cancelled=step.cancelled,
            type=step.type,
            handle={"step": step.id},
        )
        for moment in self._starts(step, first - min(end - start, 3650 * DAY), last):
            original = (
                (moment.date() if event.all_day else moment.astimezone(UTC)).isoformat()
                if step.rrule
                else ""
            )
            finish = (moment + (end - start)).astimezone(UTC)
            yield replace(event, start=moment.astimezone(UTC), end=finish, occurrence=original)
