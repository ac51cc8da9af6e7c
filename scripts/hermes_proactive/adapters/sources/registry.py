"""From the `sources` setting to the objects that read them. A provider's code is imported only when it is used."""

from collections.abc import Sequence
from pathlib import Path

from hermes_proactive.model.home import Home
from hermes_proactive.model.people import Owner
from hermes_proactive.model.ports import Secrets
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.settings.sources import SourceSettings
from hermes_proactive.model.sources import Source


def sources_of(
    entry: SourceSettings, home: Home, settings: Settings, owner: Owner, secrets: Secrets
) -> Sequence[Source]:
    if entry.type == "google":
        from hermes_proactive.adapters.sources.google import google_sources

        return google_sources(entry, home, settings, owner, secrets)
    if entry.type == "imap":
        from hermes_proactive.adapters.sources.imap import imap_source

        return [imap_source(entry, settings, owner, secrets)]
    if entry.type == "calendar_url":
        from hermes_proactive.adapters.sources.calendars.webcal import calendar_url_source

        return [calendar_url_source(entry, settings, owner, secrets)]
    from hermes_proactive.adapters.sources.files.source import calendar_files, mail_files

    # A relative path starts at config.json, since cron's working folder means nothing to the owner.
    path, account = home.state / Path(entry.path).expanduser(), entry.account or settings.me[0]
    if entry.type == "mail":
        return [mail_files(path, account)]
    return [calendar_files(path, account, owner, settings.reading.horizon_days)]


def release(entry: SourceSettings, secrets: Secrets) -> str:
    if entry.type == "google":
        from hermes_proactive.adapters.sources.google.oauth import give_up

        return give_up(entry.account, secrets)
    if entry.type == "imap" or entry.type == "calendar_url":
        secrets.delete(entry.secret_name)
    return ""
