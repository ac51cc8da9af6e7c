"""The scenario file."""

from datetime import UTC, date, datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from hermes_proactive.adapters.config_file import explain, parse_settings, read_json
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.events import EventType, Response
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.settings.types import Email, Zone, one_or_many

MAX_BYTES = 50_000_000
MAX_DAYS = 400


def _moment(value: object) -> object:
    try:
        return datetime.fromisoformat(value.strip()) if isinstance(value, str) else value
    except ValueError as error:
        raise ValueError(f'{value!r} is not a time; write it like "2027-03-01T09:00"') from error


def _day_or_moment(value: object) -> object:
    moment = _moment(value)
    return (
        moment.date() if isinstance(moment, datetime) and len(str(value).strip()) <= 10 else moment
    )


People = Annotated[tuple[str, ...], BeforeValidator(one_or_many)]
Moment = Annotated[datetime, Field(strict=True), BeforeValidator(_moment)]
DayOrMoment = Annotated[datetime | date, Field(union_mode="smart"), BeforeValidator(_day_or_moment)]
Link = Literal["up", "down", "lossy"]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class MailStep(_Part):
    id: str
    sender: str = Field(alias="from")
    to: People
    subject: str = ""
    body: str = ""
    cc: People = ()
    reply_to: str | None = None
    headers: dict[str, str] = {}
    draft: bool = False
    html: bool = False
    account: Email | None = None


class EventStep(_Part):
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
    app: str = ""
    idle: bool = False
    remote: bool = False


class Step(_Part):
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
    me: Annotated[tuple[Email, ...], BeforeValidator(one_or_many), Field(min_length=1)]
    timezone: Zone
    start: Moment
    end: Moment
    config: dict[str, Any] = {}
    steps: tuple[Step, ...] = ()
    area: str = ""
    about: str = ""
    expect: Any = None

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        if not 0 <= (self.utc(self.end) - self.utc(self.start)).days < MAX_DAYS:
            raise ValueError(f'"end" must come after "start", and within {MAX_DAYS} days of it')
        mails = [step.mail for step in self.steps if step.mail]
        ids = {mail.id for mail in mails}
        for mail in mails:
            if mail.reply_to and mail.reply_to not in ids:
                raise ValueError(
                    f'mail "{mail.id}" replies to "{mail.reply_to}", which is not a mail here'
                )
            if mail.account and mail.account not in self.me:
                raise ValueError(
                    f'mail "{mail.id}" is in the account {mail.account}, which is not in "me"'
                )
        return self

    def utc(self, local: datetime) -> datetime:
        return (
            local if local.tzinfo else local.replace(tzinfo=ZoneInfo(self.timezone))
        ).astimezone(UTC)

    def settings(self) -> Settings:
        return parse_settings(
            {**self.config, "me": self.me, "timezone": self.timezone}, "The scenario's config"
        )


def load_scenario(path: Path) -> Scenario:
    try:
        return Scenario.model_validate(read_json(path, MAX_BYTES))
    except ValidationError as error:
        raise Problem("bad_scenario", f"{path.name}: {explain(Scenario, error)}") from error
