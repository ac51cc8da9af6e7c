"""Gmail and Google Calendar. Google's client is imported at the first pull."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any

from ...home import Home
from ...records import Owner
from ...runtime import Secrets
from ...settings import Settings
from ...settings.sources import GoogleCalendar, GoogleSource
from .. import Batch, Pull, Source, opaque
from .login import reading_login


def google_sources(
	entry: GoogleSource, home: Home, settings: Settings, owner: Owner, secrets: Secrets
) -> Sequence[Source]:
	@cache  # one access token serves them all
	def client() -> Any:
		from .client import Client

		return Client(reading_login(secrets, account, home))

	def read(calendar: GoogleCalendar | None, pull: Pull) -> Iterator[Batch]:
		from .calendar import pull_calendar
		from .gmail import Mailbox

		with client().reading():
			if calendar:
				yield from pull_calendar(client(), calendar, owner, settings.reading.horizon_days, pull)
			else:
				yield from Mailbox(client(), pull).pull(settings)

	def source(one: GoogleCalendar | None) -> Source:
		label = f"{one.name or 'Calendar'} ({account}{'' if entry.mail else ', without Gmail'})" if one else account
		key = opaque("google", account, one.id if one else "")
		return Source(key, account, "calendar" if one else "mail", label, partial(read, one))

	account = entry.account
	# Calendars are quick, and leave the rest of the slice to a backfill.
	return [*map(source, entry.calendars), *([source(None)] if entry.mail else [])]
