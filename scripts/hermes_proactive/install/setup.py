"""The steps of set-up that decide something. Each may be run again, and none asks a question."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from hermes_proactive.adapters.config_file import read_settings
from hermes_proactive.adapters.host import plugin
from hermes_proactive.adapters.host.hermes import Hermes
from hermes_proactive.adapters.host.survey import Survey, survey
from hermes_proactive.adapters.profile import Place
from hermes_proactive.adapters.store import Store
from hermes_proactive.install.switch import setup_lock
from hermes_proactive.model.cities import zone_of_city
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.languages import language_codes
from hermes_proactive.model.outbox import Outcome
from hermes_proactive.model.platforms import CONSOLE, platform_of, split_channel
from hermes_proactive.model.ports import Channel, Receipt
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.settings.parsing import parse_settings
from hermes_proactive.model.values import frozen

NEEDED_AT_FIRST = ("me", "timezone", "channel")

# What stands between the two ends of quiet hours: 21:00-07:00, 21:00–07:00, 10pm to 6:30am.
_UNTIL = re.compile(r"-|–| to ")


@frozen
class Answers:
    """What the owner has told set-up. Whatever is empty stays as it is."""

    me: Sequence[str] = ()
    timezone: str | None = None
    language: str | None = None
    channel: str | None = None
    mail: Sequence[str] = ()
    calendar: Sequence[str] = ()
    owner: str | None = None
    quiet_hours: str | None = None
    holidays: str | None = None  # a place; the empty text turns them off
    model_wording: bool | None = None


def with_what_hermes_knows(answers: Answers, found: Survey) -> Answers:
    """Fill the gaps with Hermes's time zone, its language if we have it, and its only home chat."""
    if not answers.timezone:
        answers = replace(answers, timezone=found.timezone)
    language = found.language[:2].lower()
    if not answers.language and language in language_codes():
        answers = replace(answers, language=language)
    platforms = found.platforms_with_home
    if not answers.channel and len(platforms) == 1:
        answers = replace(answers, channel=platforms[0])
    return answers


def settings_with(answers: Answers, home: Home) -> Settings:
    """The profile's settings with the answers laid over them. Writes nothing.

    Sources are added, and never removed.
    """
    if home.config.exists():
        data = read_settings(home.config).model_dump(mode="json", exclude_unset=True)
    else:
        _check_complete(answers)
        data = {}

    if answers.me:
        data["me"] = list(answers.me)
    if answers.timezone:
        data["timezone"] = zone_of_city(answers.timezone) or answers.timezone
    if answers.language:
        data["language"] = answers.language
    if answers.channel:
        data["channel"] = _tidy_channel(answers.channel)
    if answers.quiet_hours:
        start, _, end = _UNTIL.sub("-", answers.quiet_hours).partition("-")
        data["quiet_hours"] = {"start": start, "end": end}
    if answers.holidays is not None:
        data["holidays"] = answers.holidays
    if answers.model_wording is not None:
        data.setdefault("wording", {})["model"] = answers.model_wording

    sources = data.setdefault("sources", [])
    for typed in answers.mail:
        _add_source(sources, "mail", typed)
    for typed in answers.calendar:
        _add_source(sources, "calendar", typed)
    return parse_settings(data, "Set-up")


def _check_complete(answers: Answers) -> None:
    missing = [f"--{name}" for name in NEEDED_AT_FIRST if not getattr(answers, name)]
    if missing:
        raise Problem("setup_incomplete", options=" and ".join(missing))


def _tidy_channel(typed: str) -> str:
    """A platform's name is in lower case. A chat's id keeps its own."""
    platform, colon, chat = typed.strip().partition(":")
    return platform.lower() + colon + chat


def _add_source(sources: list[dict[str, Any]], kind: str, typed: str) -> None:
    """Add a file or a folder, unless it is there already under any spelling."""
    if not typed:
        raise Problem("no_source-at_setup", kind=kind, path="")
    path = Path(typed).expanduser().absolute()
    if not path.exists():
        raise Problem("no_source-at_setup", kind=kind, path=path)
    for source in sources:
        if source["type"] == kind and Path(source["path"]).expanduser().resolve() == path.resolve():
            return
    sources.append({"type": kind, "path": str(path)})


def is_moving(home: Home, channel: str) -> bool:
    """Whether this is another channel than the saved one."""
    return not home.config.exists() or read_settings(home.config).channel != channel


def check_channel(home: Home, channel: str, hermes: Hermes | None, found: Survey | None) -> None:
    """Refuse a channel that cannot be sent to, or a new one whose id shows it to be a group."""
    if hermes is None and channel != CONSOLE:
        raise Problem("no_hermes-to_send", channel=channel)
    platform, chat = split_channel(channel)
    if platform_of(channel).reaches_only_groups:
        raise Problem("only_groups", platform=platform)
    if found:
        chat = found.chat_of(channel)
    if is_moving(home, channel) and platform_of(channel).is_group(chat):
        raise Problem("group_chat", platform=platform)


def survey_for_setup(hermes: Hermes | None) -> Survey | None:
    """Ask Hermes how it is set up. If its Python cannot be found, that takes our plugin."""
    found = survey(hermes)
    if found or hermes is None:
        return found
    with setup_lock(hermes.home):
        plugin.copy(hermes.home)
        plugin.enable(hermes)
    return survey(hermes)


def wanted_key_place(home: Home, given: Place | None, *, desktop: bool) -> Place | None:
    """Where to keep the key: in a file, wherever cron could not count on a keyring.

    None means the keyring if it works or, for a store that exists, wherever its key already is.
    """
    if given or home.store.exists():
        return given
    if desktop and not _gateway_is_a_system_service():
        return None
    return "file"


def _gateway_is_a_system_service() -> bool:
    """Such a service has no session bus, and so no keyring, even on a desktop."""
    units = Path("/etc/systemd/system").glob("hermes-gateway*.service")
    return sys.platform == "linux" and any(units)


def send_once(store: Store, channel: Channel, key: str, text: str) -> Receipt | None:
    """Send a message of set-up's own. None if the one with this key was sent before.

    The claim is committed first, and given back only if the message certainly did not leave.
    """
    with store.transaction():
        if store.setup_messages.get(key):
            return None
        store.setup_messages.put(key, True)
    receipt = channel.send(text)
    if receipt.outcome == Outcome.NOT_SENT:
        store.setup_messages.delete(key)
    return receipt
