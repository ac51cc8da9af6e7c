"""Show a write exactly as it is. Only a code fence keeps Hermes's adapters from reading it as markup."""

import re
import unicodedata
from datetime import datetime
from zoneinfo import ZoneInfo

from hermes_proactive.app.actions.ledger import Refusal
from hermes_proactive.model.items import Item
from hermes_proactive.model.people import Address
from hermes_proactive.model.proposals import Proposal, Write
from hermes_proactive.rules.wording.compose import pieces
from hermes_proactive.rules.wording.neutral import neutral, visible
from hermes_proactive.rules.wording.voice import Voice

_FENCING = (
    "telegram",
    "discord",
    "matrix",
    "mattermost",
    "whatsapp",
)  # the others read markup inside a fence too
_MARKUP = re.compile(r"(?s)(?<!\w)([*_~`]).*\1|\*.*\*|<.*>|\]\(|(?:^|\n)#+ ")
_PIECE = re.compile(r".{1,1700}(?:\Z|\n)|.{1,1700} |.{1700}", re.DOTALL)
_LIVE = re.compile(r"media:|\[\[|\[silent\]|wakeagent|\]\(http|<a |```", re.IGNORECASE)
_BLANK = re.compile(r"[\u034f\u115f\u1160\u2800\u3164\uffa0\ufe00-\ufe0d\U000e0100-\U000e01ef]")
_JOINER = re.compile(
    r"(?<=[^\0-\u024f])[\u200c\u200d](?=[^\0-\u024f])"
)  # shows in emoji and in some scripts


def showable(text: str, platform: str = _FENCING[0]) -> bool:
    marked = platform not in _FENCING and _MARKUP.search(text)
    if len(text) > 10_000 or marked or _LIVE.search(text) or _BLANK.search(text):
        return False
    hidden = ("Cc", "Cf", "Cs", "Co", "Zl", "Zp")
    return all(c in "\n\t" or unicodedata.category(c) not in hidden for c in _JOINER.sub("", text))


def tame(text: str) -> str:
    """Foreign text as one line that can be shown. What this returns is also what is sent."""
    line = visible(_BLANK.sub("", text[:1000])).replace(
        "=?", "=？"
    )  # else a header would decode it
    return line if showable(line) and "://" not in line else neutral(line)


def person(address: Address) -> Address:
    """Without a name that could pass for an address, or for a second person."""
    name = tame(address.name)
    return Address(address.email, "" if re.search("[@<>()]", name) or len(name) > 80 else name)


def fenced(text: str) -> list[str]:
    return [f"```\n{piece}\n```" for piece in _PIECE.findall(text)]


def _people(people: tuple[Address, ...]) -> str:
    return "; ".join(
        f"{one.name} ({one.email})" if one.name else one.email for one in map(person, people)
    )


def _fields(voice: Voice, write: Write) -> str:
    """Filled in after rendering, which would alter what looks like markup."""

    def span(start: datetime | None, end: datetime | None) -> str:
        if not (start and end):
            return ""
        start, end = (at.astimezone(ZoneInfo(write.zone)) for at in (start, end))
        last = f"{end:%H:%M}" if end.date() == start.date() else f"{end:%Y-%m-%d %H:%M}"
        return (
            f"{voice.say('time.weekday', date=start)} {start:%Y-%m-%d %H:%M}–{last} ({write.zone})"
        )

    event, calendar = write.event, write.handle.get("calendar", "primary")
    was = f"{span(event.start, event.end)}\n→ " if event and write.verb == "move" else ""
    return voice.say("actions.event" if event else "actions.mail", w=write).format(
        me=_people((write.sender,)),
        to=_people(write.to) or "–",
        cc=_people(write.cc) or "–",
        title=write.title,
        calendar=calendar if calendar == write.account else f"{calendar} ({write.account})",
        conference=tame(write.handle.get("conference", "")) or "–",
        when=was + span(write.start, write.end),
    )


def preview(voice: Voice, item: Item, proposal: Proposal, platform: str) -> tuple[str, ...]:
    """Every part but the code's. Template overrides are not used, so none can leave a field out."""
    voice, write = Voice(voice.schedule, voice.now), proposal.write
    fields = _fields(voice, write)
    if not (showable(fields, platform) and showable(write.body, platform)):
        raise Refusal("unshowable")
    elsewhere = (
        not write.event and item.person and item.person.email not in {one.email for one in write.to}
    )
    heading = voice.say(
        "actions.heading", n=item.number, w=write, author=proposal.author, elsewhere=elsewhere
    )
    return pieces([heading, *fenced(fields), *fenced(write.body)])
