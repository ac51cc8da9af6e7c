"""How much each lane may say in a day, and how far apart."""

from datetime import date, datetime

from hermes_proactive.model.decisions import Decision, Reason
from hermes_proactive.model.outbox import Lane
from hermes_proactive.rules.gate.view import View
from hermes_proactive.rules.schedule import DAY, Schedule, minutes
from hermes_proactive.rules.situations.mentions import Mention


class Budget:
    """What the lanes have spent, as the view's recent messages show."""

    def __init__(self, view: View, schedule: Schedule, now: datetime) -> None:
        self._recent = view.recent
        self._schedule = schedule
        self._now = now

    def hold(self, lane: Lane, *, per_day: int, gap_minutes: int = 0) -> Decision | None:
        """Why the lane may not speak now, if it may not."""
        today = self._schedule.day(self._now)
        if self._spent_on(today, lane) >= per_day:
            return Decision(Reason.BUDGET, self._schedule.at(today + DAY))
        # By distance, so that a clock set back neither skips the gap nor stretches it.
        gap = minutes(gap_minutes)
        near = [at for at in self._times(lane) if abs(self._now - at) < gap]
        if near:
            return Decision(Reason.COOLDOWN, max(near) + gap)
        return None

    def has_overflowed(self, nudge: Mention) -> bool:
        """Whether a nudge met a spent budget yesterday, and so belongs to the coming digest.

        It does not if that digest would be too late for it.
        """
        schedule = self._schedule
        settings = schedule.settings
        today = schedule.day(self._now)
        digest = schedule.digest_time(today)
        if self._now >= digest:
            return False
        margin = minutes(settings.holds.last_useful_minutes)
        if nudge.deadline and digest > nudge.deadline - margin:
            return False
        if schedule.day(nudge.ready) >= today or schedule.quiet_until(nudge.ready):
            return False
        return self._spent_on(today - DAY, Lane.NUDGE) >= settings.nudges_per_day

    def _spent_on(self, day: date, lane: Lane) -> int:
        days = [self._schedule.day(at) for at in self._times(lane)]
        return days.count(day)

    def _times(self, lane: Lane) -> list[datetime]:
        return [
            posting.at
            for posting in self._recent
            if posting.message.lane == lane and posting.message.counted and not posting.mistimed
        ]
