"""What each type of entry in the `sources` setting does: its name, sources, grants and writer.

A provider's code is imported only when it is used, since most jobs need little of it. What
an idle pull runs imports the settings' classes only as types: see `sync_note`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hermes_proactive.adapters.sources.caldav.source import caldav_grants, caldav_sources
from hermes_proactive.adapters.sources.google.sources import google_grants, google_sources
from hermes_proactive.adapters.sources.imap.access import credential, mailbox_grants, require_grant
from hermes_proactive.adapters.sources.imap.source import imap_source
from hermes_proactive.model.home import Home
from hermes_proactive.model.people import Owner
from hermes_proactive.model.sources import Source
from hermes_proactive.model.values import frozen

if TYPE_CHECKING:
    from hermes_proactive.model.ports import Secrets
    from hermes_proactive.model.settings import Settings
    from hermes_proactive.model.settings.sources import (
        CaldavSource,
        CalendarUrlSource,
        FileSource,
        GoogleSource,
        MailServer,
        SourceSettings,
    )
    from hermes_proactive.model.writes import Grant, Grants


@frozen
class ProviderContext:
    """What a source or a writer may use of the profile, besides its own entry."""

    home: Home
    settings: Settings
    owner: Owner
    secrets: Secrets


@frozen
class Writing:
    """How a provider makes approved writes."""

    # `MODULE:CLASS`, built from the entry and a `ProviderContext`. It is only a name here, so that
    # no process but the executor's imports it.
    writer: str
    is_granted: Callable[[Any], object]  # true once the owner has given write access
    grants: Callable[[Any], Grants]  # the sources that this access covers
    check: Callable[[Any, ProviderContext], None] | None = None  # tries it, and writes nothing


@frozen
class Provider:
    """One row of the table. Each function takes an entry of the row's type."""

    name: Callable[[Any], str]  # what `disconnect` calls the entry
    sources: Callable[[Any, ProviderContext], Sequence[Source]]  # no I/O until one is pulled
    connect: str = ""  # the `connect` command that makes the entry
    release: Callable[[Any, Secrets], str] | None = None  # gives up its login
    writing: Writing | None = None


def _google(entry: GoogleSource, context: ProviderContext) -> Sequence[Source]:
    return google_sources(entry, context.home, context.settings, context.owner, context.secrets)


def _imap(entry: MailServer, context: ProviderContext) -> Sequence[Source]:
    login = partial(credential, entry, context.home, context.secrets)
    return [imap_source(entry, context.settings, context.owner, login)]


def _caldav(entry: CaldavSource, context: ProviderContext) -> Sequence[Source]:
    return caldav_sources(entry, context.settings, context.owner, context.secrets)


def _calendar_url(entry: CalendarUrlSource, context: ProviderContext) -> Sequence[Source]:
    from hermes_proactive.adapters.sources.calendars.webcal import calendar_url_source

    return [calendar_url_source(entry, context.settings, context.owner, context.secrets)]


def _mail_files(entry: FileSource, context: ProviderContext) -> Sequence[Source]:
    from hermes_proactive.adapters.sources.files.source import mail_files

    account = entry.account or context.settings.me[0]
    return [mail_files(_path_of(entry, context.home), account)]


def _calendar_files(entry: FileSource, context: ProviderContext) -> Sequence[Source]:
    from hermes_proactive.adapters.sources.files.source import calendar_files

    account = entry.account or context.settings.me[0]
    days = context.settings.reading.horizon_days
    return [calendar_files(_path_of(entry, context.home), account, context.owner, days)]


def _path_of(entry: FileSource, home: Home) -> Path:
    """Where the files are. A relative path starts at config.json, not in cron's working folder."""
    return home.state / Path(entry.path).expanduser()


def _revoke_google(entry: GoogleSource, secrets: Secrets) -> str:
    from hermes_proactive.adapters.sources.google.oauth import give_up

    return give_up(entry.account, secrets)


def _delete_secret(entry: CalendarUrlSource, secrets: Secrets) -> str:
    secrets.delete(entry.secret_name)
    return ""


def _delete_both_secrets(entry: MailServer | CaldavSource, secrets: Secrets) -> str:
    secrets.delete(entry.write_secret_name)
    secrets.delete(entry.secret_name)
    return ""


def _release_outlook(entry: MailServer, secrets: Secrets) -> str:
    _delete_both_secrets(entry, secrets)
    return (
        "Microsoft lets no app end its own access: remove it at account.live.com/consent/Manage "
        "or, for a work account, at myapps.microsoft.com."
    )


def _check_mailbox(entry: MailServer, context: ProviderContext) -> None:
    from hermes_proactive.adapters.smtp import smtp_session

    require_grant(entry, context.secrets)
    if entry.smtp_host:
        with smtp_session(entry, credential(entry, context.home, context.secrets, sending=True)):
            pass


_MAILBOX_WRITING = Writing(
    writer="hermes_proactive.adapters.writers.imap:ImapWriter",
    is_granted=attrgetter("grant"),
    grants=mailbox_grants,
    check=_check_mailbox,
)

PROVIDERS = {
    "google": Provider(
        name=attrgetter("account"),
        sources=_google,
        connect="google",
        release=_revoke_google,
        writing=Writing(
            writer="hermes_proactive.adapters.writers.google:GoogleWriter",
            is_granted=attrgetter("write_scopes"),
            grants=google_grants,
        ),
    ),
    "imap": Provider(
        name=attrgetter("account"),
        sources=_imap,
        connect="imap",
        release=_delete_both_secrets,
        writing=_MAILBOX_WRITING,
    ),
    "outlook": Provider(
        name=attrgetter("account"),
        sources=_imap,
        connect="outlook",
        release=_release_outlook,
        writing=_MAILBOX_WRITING,
    ),
    "caldav": Provider(
        name=attrgetter("name"),
        sources=_caldav,
        connect="caldav",
        release=_delete_both_secrets,
        writing=Writing(
            writer="hermes_proactive.adapters.writers.caldav:CaldavWriter",
            is_granted=attrgetter("grant"),
            grants=caldav_grants,
        ),
    ),
    "calendar_url": Provider(
        name=attrgetter("name"),
        sources=_calendar_url,
        connect="calendar",
        release=_delete_secret,
    ),
    "mail": Provider(name=attrgetter("path"), sources=_mail_files),
    "calendar": Provider(name=attrgetter("path"), sources=_calendar_files),
}


def name_of(entry: SourceSettings) -> str:
    """What the owner calls an entry."""
    return PROVIDERS[entry.type].name(entry)


def sources_of(
    entry: SourceSettings, home: Home, settings: Settings, owner: Owner, secrets: Secrets
) -> Sequence[Source]:
    """The mailboxes and calendars that an entry stands for."""
    context = ProviderContext(home, settings, owner, secrets)
    provider = PROVIDERS[entry.type]
    sources = provider.sources(entry, context)
    if provider.writing is None or provider.writing.is_granted(entry):
        return sources
    command = f"hermes-proactive connect {provider.connect} --write"
    return [replace(source, write_command=command) for source in sources]


def release(entry: SourceSettings, secrets: Secrets) -> str:
    """Give up an entry's login. Returns what the owner should know about that, if anything."""
    give_up = PROVIDERS[entry.type].release
    if give_up is None:
        return ""
    return give_up(entry, secrets)


def grants_of(settings: Settings) -> Grants:
    """The grant of every source that may be written to. No secret is opened."""
    grants: dict[str, Grant] = {}
    for entry in settings.sources:
        writing = PROVIDERS[entry.type].writing
        if writing:
            grants.update(writing.grants(entry))
    return grants


def has_write_access(settings: Settings) -> bool:
    """Whether the secret store holds a login that can write."""
    for entry in settings.sources:
        writing = PROVIDERS[entry.type].writing
        if writing and writing.is_granted(entry):
            return True
    return False
