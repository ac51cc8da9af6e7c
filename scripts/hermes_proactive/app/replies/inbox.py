"""`/nudge` and `/nudge more`: what is open, and what did not fit a message."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum, auto

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.actions.pending import pending
from hermes_proactive.app.messages.explain import explain_silence
from hermes_proactive.app.messages.gather import show_stored, voice_of
from hermes_proactive.app.replies.answers import lines_of, tell
from hermes_proactive.app.replies.turn import Turn
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.sources import partly_read, stale_sources
from hermes_proactive.app.world.view import open_items, update_items
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.outbox import Entry, Lane, Message, Outcome
from hermes_proactive.model.replies import Answer, Request
from hermes_proactive.rules.gate.standing import is_muted
from hermes_proactive.rules.schedule import DAY
from hermes_proactive.rules.situations.confidence import is_unlikely
from hermes_proactive.rules.situations.mentions import mentions_left
from hermes_proactive.rules.wording.compose import pieces
from hermes_proactive.rules.wording.lines import brief_line
from hermes_proactive.rules.wording.voice import Voice

LINES_IN_CHAT = 25  # of one section
PERHAPS_IN_CHAT = 5
MORE_LASTS = 4 * DAY  # so that Friday's rest can be asked for on Monday


class Section(StrEnum):
    """The parts of the list, in their order. The values appear in `list --json`."""

    DECISION = auto()
    RESUME = auto()
    DRAFT = auto()
    IN_PROGRESS = auto()


_SECTION_OF_KIND = {
    Kind.PROMISE: Section.RESUME,
    Kind.REMINDER: Section.RESUME,
    Kind.MEETING_PREP: Section.RESUME,
    Kind.WAITING: Section.IN_PROGRESS,
}


def sections(runtime: Runtime) -> dict[Section, list[Item]]:
    """The open items by section, oldest first."""
    items = open_items(runtime.store, runtime.schedule, runtime.clock())
    proposals = pending(runtime)
    found: dict[Section, list[Item]] = {section: [] for section in Section}
    for item in sorted(items, key=lambda item: item.opened_at):
        if not is_listed(runtime.store, item):
            continue
        if item.id in proposals:
            section = Section(proposals[item.id])
        elif item.snooze:
            section = Section.RESUME
        else:
            section = _SECTION_OF_KIND.get(item.kind, Section.DECISION)
        found[section].append(item)
    return found


def is_listed(store: Store, item: Item) -> bool:
    if not item.number or item.kind == Kind.WEEK:
        return False
    return not is_muted(item, store.person_of(item))


def inbox(runtime: Runtime, limit: int | None = LINES_IN_CHAT) -> Answer:
    """What is open, with at most `limit` items a section. If nothing is, why it is quiet."""
    voice = voice_of(runtime)
    lines: list[str] = []
    shown: list[Item] = []
    found = sections(runtime)
    perhaps = _take_out_unlikely(runtime, found)
    for index, items in enumerate(found.values()):
        first_items = items[:limit]
        lines.extend(_section(voice, index, lines_of(runtime, first_items), len(items)))
        shown.extend(first_items)

    likeliest = perhaps[: limit and PERHAPS_IN_CHAT]
    briefs = [brief_line(voice, show_stored(voice, runtime.store, item)) for item in likeliest]
    lines.extend(_section(voice, len(found), briefs, len(perhaps)))
    shown.extend(likeliest)

    if not lines:
        return Answer(parts=(explain_silence(runtime),))
    stale = stale_sources(runtime.store, runtime.sources, runtime.settings, runtime.clock())
    if stale or partly_read(runtime.store, runtime.sources):
        lines.extend(["", voice.say("chat.stale")])
    return Answer(parts=pieces(lines[1:]), items=tuple(shown))


def _section(voice: Voice, index: int, lines: Sequence[str], total: int) -> list[str]:
    """An empty line, a heading, the lines, and a count of those left out. Nothing for none."""
    if not lines:
        return []
    section = ["", voice.say("chat.section", index=index), *lines]
    if total > len(lines):
        section.append(f"+{total - len(lines)}: hermes-proactive list")
    return section


def _take_out_unlikely(runtime: Runtime, found: dict[Section, list[Item]]) -> list[Item]:
    """Remove and return, likeliest first, what is only listed and the owner has not touched."""
    proposals = pending(runtime)
    unlikely = []
    for items in found.values():
        for item in list(items):
            is_untouched = item.id not in proposals and not item.snooze
            if is_untouched and is_unlikely(item, runtime.store.person_of(item)):
                items.remove(item)
                unlikely.append(item)
    return sorted(unlikely, key=lambda item: -item.confidence)


def show_open(turn: Turn, request: Request) -> Answer:
    """Items that are due are stored first, so that each number shown can be answered."""
    update_items(turn.store, turn.runtime.schedule, turn.runtime.clock())
    return inbox(turn.runtime)


def more(turn: Turn, request: Request) -> Answer:
    """Show what did not fit a message. It counts as said, so no later message repeats it."""
    now = turn.runtime.clock()
    open_now = update_items(turn.store, turn.runtime.schedule, now).items
    left_out = _left_out(turn.store, now)
    items = [item for item in open_now if item.id in left_out and not item.is_snoozed_at(now)]
    if not items:
        return tell(turn.runtime, "nothing")
    _count_as_said(turn, items, now)
    return tell(turn.runtime, "more", *items)


def _left_out(store: Store, now: datetime) -> set[int]:
    """The ids of the items that a recent message had no room for, and no later one has said."""
    left_out: set[int] = set()
    for posting in store.outbox.since(now - MORE_LASTS, Outcome.SENT, Outcome.UNKNOWN):
        left_out.update(posting.message.more)
        if posting.state == Outcome.SENT:
            left_out.difference_update(entry.item for entry in posting.message.entries)
    return left_out


def _count_as_said(turn: Turn, items: list[Item], now: datetime) -> None:
    marks = turn.store.outbox.marks()
    entries = []
    for item in items:
        person = turn.store.person_of(item)
        left = mentions_left(item, person, marks.get(item.id, ()), turn.runtime.schedule, now)
        ready = {mention.name for mention in left if mention.ready <= now}
        entries.append(Entry(item=item.id, beats=tuple(ready)))
    message = Message(lane=Lane.DIGEST, entries=tuple(entries), counted=False)
    turn.store.outbox.add(message, Outcome.SENT, now)
