"""An item as its phrases see it. The fields' names are the gaps that owners' templates use."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime

from hermes_proactive.model.details import Reminder
from hermes_proactive.model.due import Due
from hermes_proactive.model.kinds import Kind
from hermes_proactive.rules.wording.neutral import Worded


@dataclass(frozen=True, kw_only=True)
class Shown:
    """What may be said about an item. A stranger's subject and words are not in it at all."""

    number: int | None
    kind: Kind
    step: str
    who: str
    title: str
    quote: str
    gist: str  # the heart of `quote`, for a line
    by_owner: bool
    stranger: bool
    doubtful: bool
    unsure: bool  # an earlier message about it may not have arrived
    due: Due | None
    deadline: datetime | None  # `due` as a moment, which is our guess unless `due.at` is set
    overdue: bool
    days_ahead: int | None
    waited: int  # working days since it was raised
    usual_days: int | None  # in which this person answers, where learned and overrun
    just_now: bool  # it starts about now
    opened: datetime  # for what the owner waits for, when it was last raised
    start: datetime | None
    was: datetime | None
    reminder: Reminder | None
    link: Worded
    facts: Mapping[str, str]
    away_until: date | None = None  # as the other person's out-of-office reply says
    action: str = ""  # the verb that proposes a write, if its account can make one

    @property
    def is_a_yes(self) -> bool:
        """Whether it is a promise that is quoted in the words of the request that it answers."""
        return self.kind == Kind.PROMISE and not self.by_owner
