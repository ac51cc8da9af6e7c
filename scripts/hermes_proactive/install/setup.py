"""The steps of set-up that decide something. Each may be run again."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from filelock import FileLock, Timeout

from hermes_proactive.adapters.config_file import parse_settings, read_settings
from hermes_proactive.adapters.host.channel import CONSOLE
from hermes_proactive.adapters.host.hermes import Hermes
from hermes_proactive.adapters.host.inner import Survey
from hermes_proactive.adapters.profile import Place
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.people import Language
from hermes_proactive.model.ports import Receipt
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.values import frozen

_GROUP = r"telegram:-|signal:group|slack:[CG]|whatsapp:.*@g\.us"  # elsewhere only a reply shows it


@frozen
class Answers:
    me: Sequence[str] = ()
    timezone: str | None = None
    language: str | None = None
    channel: str | None = None
    mail: Sequence[str] = ()
    calendar: Sequence[str] = ()
    owner: str | None = None
    quiet_hours: str | None = None
    model_wording: bool | None = None


def with_found(answers: Answers, found: Survey | None) -> Answers:
    if found is None:
        return answers
    spoken = found.language[:2].lower()
    return replace(
        answers,
        timezone=answers.timezone or found.timezone,
        language=answers.language or (spoken if spoken in get_args(Language) else None),
        channel=answers.channel or (found.ready[0] if len(found.ready) == 1 else None),
    )


def settle_settings(home: Home, answers: Answers) -> Settings:
    """The profile's settings with the answers laid over them. Sources are added, never removed. Writes nothing."""
    data = (
        read_settings(home.config).model_dump(mode="json", exclude_unset=True)
        if home.config.exists()
        else {}
    )
    given = {"me": list(answers.me), "timezone": answers.timezone, "language": answers.language}
    given["channel"] = answers.channel and _channel(answers.channel)
    first = [f"--{name}" for name in ("me", "timezone", "channel") if not data and not given[name]]
    if first:
        raise Problem(
            "setup_incomplete",
            f"A first set-up needs {' and '.join(first)}.",
            "See `setup --help`.",
        )
    data.update({name: value for name, value in given.items() if value})
    if answers.quiet_hours:
        start, _, end = answers.quiet_hours.replace("–", "-").replace(" to ", "-").partition("-")
        data["quiet_hours"] = {"start": start, "end": end}
    if answers.model_wording is not None:
        data["wording"] = {**data.get("wording", {}), "model": answers.model_wording}
    sources = list(data.get("sources", ()))
    for kind, paths in (("mail", answers.mail), ("calendar", answers.calendar)):
        for typed in paths:
            _add_source(sources, kind, typed)
    return parse_settings({**data, "sources": sources}, "Set-up")


def _channel(typed: str) -> str:
    platform, colon, chat = typed.strip().partition(":")
    return platform.lower() + colon + chat


def _add_source(sources: list[dict[str, Any]], kind: str, typed: str) -> None:
    path = Path(typed).expanduser().absolute()
    if not typed or not path.exists():
        raise Problem(
            "no_source", f"There is no {kind} at {typed and path!s}.", f"Check the path (--{kind})."
        )
    known = [
        Path(source["path"]).expanduser().resolve() for source in sources if source["type"] == kind
    ]
    if path.resolve() not in known:
        sources.append({"type": kind, "path": str(path)})


def check_channel(channel: str, hermes: Hermes | None, found: Survey | None) -> None:
    if hermes is None and channel != CONSOLE:
        fix = "Give its path with --hermes, or try the skill with --channel console."
        raise Problem(
            "no_hermes", f"Sending to {channel} needs `hermes`, which is not on PATH.", fix
        )
    platform, _, chat = channel.partition(":")
    if re.match(_GROUP, f"{platform}:{chat or (found and found.homes.get(platform))}"):
        fix = "Send /sethome to Hermes in your private chat, or name that chat as PLATFORM:CHAT."
        raise Problem(
            "group_chat", f"That chat on {platform} is a group, and nudges quote your mail.", fix
        )


def settle_secrets(home: Home, given: Place | None, *, desktop: bool) -> Place | None:
    """`file` where cron could not count on a keyring; None leaves the choice to the keyring, or as it was made."""
    if given or home.store.exists():
        return given
    # A system service has no session bus, even on a desktop.
    service = sys.platform == "linux" and any(
        Path("/etc/systemd/system").glob("hermes-gateway*.service")
    )
    return None if desktop and not service else "file"


def send_once(runtime: Runtime, key: str, text: str) -> Receipt | None:
    """The claim is committed first, and given back only if nothing left for certain. None if it was claimed before."""
    claims = runtime.store.setup_messages
    with runtime.store.transaction():
        if claims.get(key):
            return None
        claims.put(key, True)
    receipt = runtime.open_channel(runtime).send(text)
    if receipt.outcome == "not_sent":
        claims.delete(key)
    return receipt


@contextmanager
def alone(home: Home) -> Iterator[None]:
    """Two set-ups at once would register each job twice."""
    home.create()
    try:
        with FileLock(home.run / "setup.lock", timeout=120, mode=0o600):
            yield
    except Timeout as error:
        raise Problem(
            "setup_running", "Another set-up is still running.", "Try again when it has ended."
        ) from error
