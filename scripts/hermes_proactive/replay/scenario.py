"""The scenario file: an owner, a stretch of time, and what happens in it."""

from datetime import UTC, date, datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from hermes_proactive.adapters.config_file import read_json
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.events import EventType, Response
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.settings.faults import explain
from hermes_proactive.model.settings.parsing import parse_settings
from hermes_proactive.model.settings.types import Email, Zone, one_or_many

MAX_BYTES = 50_000_000
MAX_DAYS = 400

_DATE_LENGTH = len("2027-03-01")


def _read_moment(value: object) -> object:
    """Read ISO text as a time. Anything else is left for pydantic to judge."""
    if not isinstance(value, str):
        return value
    try:
        return datetime.fromisoformat(value.strip())
    except ValueError as error:
        raise ValueError(f'{value!r} is not a time; write it like "2027-03-01T09:00"') from error


def _read_day_or_moment(value: object) -> object:
    """Read ISO text as a time, or as a day if it has no time of day."""
    moment = _read_moment(value)
    if isinstance(moment, datetime) and len(str(value).strip()) <= _DATE_LENGTH:
        return moment.date()
    return moment


People = Annotated[tuple[str, ...], BeforeValidator(one_or_many)]
Moment = Annotated[datetime, Field(strict=True), BeforeValidator(_read_moment)]
DayOrMoment = Annotated[
    datetime | date,
    Field(union_mode="smart"),
    BeforeValidator(_read_day_or_moment),
]
# A link that is down refuses. A lossy one does what it is asked, but its answer is lost.
Link = Literal["up", "down", "lossy"]


class _Part(BaseModel):
    """A part of a scenario. A key that it does not know is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class MailStep(_Part):
    """A mail that arrives, or that the owner writes."""

    id: str
    sender: str = Field(alias="from")
    to: People
    subject: str = ""
    body: str = ""
    cc: People = ()
    reply_to: str | None = None  # the id of the mail that it answers
    headers: dict[str, str] = {}
    draft: bool = False
    html: bool = False
    attachments: Annotated[tuple[str, ...], BeforeValidator(one_or_many)] = ()  # the names of files
    account: Email | None = None


class EventStep(_Part):
    """An event that is put in a calendar, in place of any with the same id."""

    id: str
    title: str = ""
    start: DayOrMoment
    end: DayOrMoment
    organizer: str | None = None
    guests: People = ()
    response: Response = "accepted"
    free: bool = False
    cancelled: bool = False
    rrule: str | None = None
    uid: str | None = None
    calendar: str = "primary"
    type: EventType = "default"


class PresenceStep(_Part):
    """What the owner does at their desk, until the next such step."""

    app: str = ""
    idle: bool = False
    remote: bool = False


class Step(_Part):
    """What happens at one moment."""

    at: Moment
    mail: MailStep | None = None
    event: EventStep | None = None
    presence: PresenceStep | None = None
    say: str | None = None
    by: Literal["owner", "stranger"] = "owner"
    machine: Literal["asleep", "awake"] | None = None
    mailbox: Literal["up", "down"] | None = None
    channel: Link | None = None
    writer: Link | None = None
    note: str = ""  # for the reader of a transcript


class Scenario(_Part):
    """A whole scenario. Its times are local, and steps before `start` are history."""

    me: Annotated[tuple[Email, ...], BeforeValidator(one_or_many), Field(min_length=1)]
    timezone: Zone
    start: Moment
    end: Moment
    config: dict[str, Any] = {}
    steps: tuple[Step, ...] = ()
    area: str = ""
    about: str = ""
    expect: Any = None  # for whoever checks the result; a replay ignores it

    @model_validator(mode="after")
    def _check_length(self) -> Self:
        length = self.utc(self.end) - self.utc(self.start)
        if not 0 <= length.days < MAX_DAYS:
            raise ValueError(f'"end" must come after "start", and within {MAX_DAYS} days of it')
        return self

    @model_validator(mode="after")
    def _check_mails(self) -> Self:
        ids = {mail.id for mail in self.mails}
        for mail in self.mails:
            if mail.reply_to and mail.reply_to not in ids:
                raise ValueError(
                    f'mail "{mail.id}" replies to "{mail.reply_to}", which is not a mail here'
                )
            if mail.account and mail.account not in self.me:
                raise ValueError(
                    f'mail "{mail.id}" is in the account {mail.account}, which is not in "me"'
                )
        return self

    @property
    def mails(self) -> list[MailStep]:
        return [step.mail for step in self.steps if step.mail]

    @property
    def events(self) -> list[EventStep]:
        return [step.event for step in self.steps if step.event]

    def utc(self, moment: datetime) -> datetime:
        """One of the scenario's times in UTC."""
        if moment.tzinfo is None:
            moment = moment.replace(tzinfo=ZoneInfo(self.timezone))
        return moment.astimezone(UTC)

    def settings(self) -> Settings:
        """The settings of the scenario's owner. Raises `Problem` if they are not valid."""
        values = {**self.config, "me": self.me, "timezone": self.timezone}
        return parse_settings(values, "The scenario's config")


def load_scenario(path: Path) -> Scenario:
    """Read a scenario file. Raises `Problem` with what is wrong in it."""
    try:
        return Scenario.model_validate(read_json(path, MAX_BYTES))
    except ValidationError as error:
        raise Problem("bad_scenario", file=path.name, reason=explain(Scenario, error)) from error
