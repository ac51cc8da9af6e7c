"""The days on which the owner works."""

from calendar import FRIDAY, SATURDAY, SUNDAY
from datetime import date, timedelta
from functools import lru_cache

from hermes_proactive.model.holidays import public_holidays
from hermes_proactive.model.values import frozen

_DAY = timedelta(days=1)
_WEEK = timedelta(weeks=1)
_WEEKEND = timedelta(days=2)
_DAYS_IN_A_WEEK = 7


@frozen
class Workdays:
    """The owner's working weekdays, less the public holidays."""

    weekdays: frozenset[int] = frozenset(range(5))  # Monday is 0
    holidays: str = ""  # the place whose holidays count

    def __contains__(self, day: date) -> bool:
        return day.weekday() in self.weekdays and day not in public_holidays(self.holidays)

    def after(self, day: date, count: int) -> date:
        """The day `count` working days later, or earlier if `count` is negative."""
        return _count_off(self, day, count)

    def between(self, first: date, last: date) -> int:
        """How many working days come after `first`, up to and including `last`."""
        count = 0
        day = first
        if not self.holidays:  # every whole week is alike, and old mail spans many
            weeks = max(0, (last - first) // _WEEK)
            count += weeks * len(self.weekdays)
            day += weeks * _WEEK
        while day < last:
            day += _DAY
            if day in self:
                count += 1
        return count

    def start_of_next_week(self, today: date) -> date:
        """The first working day of the week after today's."""
        return self.after(self._start_of_week(today) + _WEEK - _DAY, 1)

    def end_of_week(self, today: date, weeks_ahead: int = 0) -> date:
        """The last working day of a week. At the weekend, "this week" is the one to come."""
        following = self._start_of_week(today) + _WEEK * (weeks_ahead + 1)
        last = self.after(following, -1)
        if weeks_ahead != 0 or last >= today:
            return last
        if following - today > _WEEKEND and today.weekday() <= FRIDAY:
            # The owner's own week is over early, and other people's runs on.
            return today + _DAY * (FRIDAY - today.weekday())
        return self.after(following + _WEEK, -1)

    @property
    def first_day_of_weekend(self) -> int:
        """Saturday for whoever has the usual weekend off, and else their first weekday off."""
        if self.weekdays.isdisjoint((SATURDAY, SUNDAY)):
            return SATURDAY
        return (self._first_weekday - self._days_off_before(self._first_weekday)) % _DAYS_IN_A_WEEK

    @property
    def _first_weekday(self) -> int:
        """A week begins with the weekday that ends the longest run of days off."""
        return max(sorted(self.weekdays), key=self._days_off_before)

    def _start_of_week(self, today: date) -> date:
        return today - _DAY * ((today.weekday() - self._first_weekday) % _DAYS_IN_A_WEEK)

    def _days_off_before(self, weekday: int) -> int:
        return min((weekday - other - 1) % _DAYS_IN_A_WEEK for other in self.weekdays)


@lru_cache(maxsize=4096)
def _count_off(workdays: Workdays, day: date, count: int) -> date:
    """Cached, since the gate asks about the same few days for every open item."""
    step = _DAY if count > 0 else -_DAY
    for _ in range(abs(count)):
        day += step
        while day not in workdays:
            day += step
    return day
