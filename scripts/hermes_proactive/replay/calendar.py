"""A calendar that holds what a scenario's steps put in it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr

from hermes_proactive.adapters.sources.calendars.anniversaries import common_rule, special_days
from hermes_proactive.adapters.sources.calendars.listing import Span
from hermes_proactive.adapters.sources.calendars.properties import in_zone
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.events import Event, distinct_uid
from hermes_proactive.model.people import Address, Owner
from hermes_proactive.model.sources import Batch, Pull, opaque
from hermes_proactive.replay.mailbox import address
from hermes_proactive.replay.scenario import EventStep

_MOST_OCCURRENCES = 2000  # of one series, in the span that is listed
_MOST_REPETITIONS = 100_000  # of one series, since its start
_LOOK_BACK = timedelta(days=2)
_LONGEST_EVENT = timedelta(days=3650)


@dataclass
class Calendar:
    """It lists all its events again after each change, and once a day."""

    owner: Owner
    horizon_days: int
    entries: dict[str, EventStep] = field(default_factory=dict)  # by the step's id
    version: int = 0

    def put(self, step: EventStep) -> None:
        """Add or replace an event. A broken rule is refused here, as the scenario's error."""
        if step.rrule:
            self._repetitions(step, step.rrule, self._wall_clock(step.start))
        self.entries[step.id] = step
        self.version += 1

    def remove(self, step_id: str) -> None:
        if step_id in self.entries:
            del self.entries[step_id]
            self.version += 1

    def pull(self, pull: Pull) -> Iterator[Batch]:
        cursor = {"version": self.version, "day": pull.now.date().isoformat()}
        if cursor == pull.cursor:
            return
        span = Span(start=pull.now - _LOOK_BACK, end=pull.now + timedelta(days=self.horizon_days))
        events = {}
        uses = Counter((step.calendar, step.uid) for step in self.entries.values())
        for step in self.entries.values():
            for event in self._occurrences(step, span):
                if step.uid and uses[step.calendar, step.uid] > 1:
                    digest = opaque(step.title, step.start.isoformat())
                    event = replace(event, uid=distinct_uid(step.uid, digest))
                events[opaque(step.id, event.occurrence)] = event
        gone = pull.known() - events.keys()
        yield Batch(cursor, events=events, gone=tuple(gone))

    def _occurrences(self, step: EventStep, span: Span) -> Iterator[Event]:
        """The occurrences of a step's event that touch the span."""
        first = self._first_occurrence(step)
        length = first.end - first.start
        earliest = span.start - min(length, _LONGEST_EVENT)
        for start in self._starts(step, earliest, span.end):
            yield replace(
                first,
                start=start.astimezone(UTC),
                end=(start + length).astimezone(UTC),
                occurrence=_occurrence_name(step, start),
            )

    def _first_occurrence(self, step: EventStep) -> Event:
        organizer = None
        if step.organizer:
            organizer = next(self._others([step.organizer]), None)
        return Event(
            uid=step.uid or step.id,
            title=step.title,
            start=self._local(step.start),
            end=self._local(step.end),
            all_day=_is_all_day(step),
            organizer=organizer,
            guests=tuple(self._others(step.guests)),
            response=step.response,
            free=step.free,
            cancelled=step.cancelled,
            type=step.type,
            handle={"step": step.id},
        )

    def _others(self, people: Iterable[str]) -> Iterator[Address]:
        """Those of these people who are not the owner."""
        for person in map(address, people):
            if person.email not in self.owner.addresses:
                yield person

    def _starts(self, step: EventStep, earliest: datetime, latest: datetime) -> list[datetime]:
        """When the event starts between two moments, in the owner's zone."""
        if not step.rrule:
            start = self._local(step.start)
            if earliest <= start <= latest:
                return [start]
            return []

        earliest = self._wall_clock(earliest)
        latest = self._wall_clock(latest)
        repetitions = self._repetitions(step, step.rrule, latest)
        starts: list[datetime] = []
        for start in islice(repetitions, _MOST_REPETITIONS):
            if start > latest or len(starts) == _MOST_OCCURRENCES:
                break
            if start >= earliest:
                starts.append(self._local(start))
        return starts

    def _repetitions(self, step: EventStep, rule: str, latest: datetime) -> Iterable[datetime]:
        """The starts of a series by the wall clock, which summer time does not move."""
        first = self._wall_clock(step.start)
        since = latest.date() - timedelta(days=self.horizon_days) - 2 * _LOOK_BACK
        rule = rule.removeprefix("RRULE:")
        try:
            days = special_days(rule, step.title, first.date(), since, latest.date())
            if days is not None:
                return [datetime.combine(day, first.time()) for day in days]
            starts: Iterable[datetime] = rrulestr(common_rule(rule), dtstart=first, ignoretz=True)
        except (ValueError, TypeError) as error:
            raise Problem("bad_scenario-rrule", event=step.id, reason=str(error)) from error
        return starts

    def _local(self, value: date) -> datetime:
        return in_zone(value, ZoneInfo(self.owner.timezone))

    def _wall_clock(self, value: date) -> datetime:
        return self._local(value).replace(tzinfo=None)


def _is_all_day(step: EventStep) -> bool:
    return not isinstance(step.start, datetime)


def _occurrence_name(step: EventStep, start: datetime) -> str:
    """What tells an occurrence from the rest of its series. Empty for a single event."""
    if not step.rrule:
        return ""
    if _is_all_day(step):
        return start.date().isoformat()
    return start.astimezone(UTC).isoformat()
