"""Word a whole message, and keep it within what a chat shows as one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from hermes_proactive.model.kinds import LOOP_KINDS, Kind
from hermes_proactive.model.outbox import Lane, Message
from hermes_proactive.model.values import frozen
from hermes_proactive.rules.reading.topics import topic_of
from hermes_proactive.rules.wording.lines import line, summary
from hermes_proactive.rules.wording.neutral import disarm, shorten
from hermes_proactive.rules.wording.shown import Shown
from hermes_proactive.rules.wording.voice import Voice

ONE_PIECE = 1900  # some platforms split a message at 2,000 characters
ROOM_FOR_LINES = ONE_PIECE - 150  # the rest is for the heading and the reply hints
MOST_LINES = 60
ABRIDGED_GIST = 32


@frozen
class Listed:
    """An item of a message."""

    id: int
    shown: Shown
    loops: tuple["Listed", ...] = ()  # for a meeting, what is open with its guests


@frozen
class Composed:
    """The text of a message, and what there was no room for."""

    text: str
    cut: tuple[int, ...] = ()  # the ids of the items whose lines it lacks


@frozen
class _Line:
    item: int
    text: str


def pieces(lines: Iterable[str]) -> tuple[str, ...]:
    """The lines, joined into as few chat messages as hold them."""
    parts: list[str] = []
    for text in lines:
        if parts and len(parts[-1]) + len(text) < ONE_PIECE:
            parts[-1] += f"\n{text}"
        else:
            parts.append(text)
    return tuple(parts)


def word_message(
    voice: Voice, message: Message, listed: Sequence[Listed], agenda: Sequence[str] = ()
) -> Composed:
    """The text of a message of the outbox, given its items. `agenda` are lines to open a list."""
    if message.lane in (Lane.NOTICE, Lane.COMPANION):
        paragraphs = [_Line(item.id, summary(voice, item.shown)) for item in listed]
        return _longest_that_fits(paragraphs, lambda texts: disarm("\n\n".join(texts)))
    is_about_one_thing = len(listed) == 1 and not _is_meeting(listed[0])
    if is_about_one_thing and message.lane != Lane.DIGEST:
        return Composed(shorten(_word_one(voice, listed[0].shown), ONE_PIECE))
    return _word_list(voice, message, listed, agenda)


def _word_one(voice: Voice, item: Shown) -> str:
    phrase = "messages.single"
    if item.kind in LOOP_KINDS and item.quote:
        phrase = "messages.loop"
    return voice.say(phrase, item=item, summary=summary(voice, item))


def _word_list(
    voice: Voice, message: Message, listed: Sequence[Listed], agenda: Sequence[str]
) -> Composed:
    phrase = "messages.several"
    if message.lane == Lane.DIGEST:
        phrase = "messages.digest"
    lines = _lines(voice, listed)
    if sum(len(each.text) + 1 for each in lines) > ROOM_FOR_LINES - sum(map(len, agenda)):
        lines = _lines(voice, [_abridged(item) for item in listed])
    kinds = sorted({item.shown.kind for item in listed})

    def word(texts: list[str]) -> str:
        left_out = len(lines) - len(texts)
        return voice.say(
            phrase,
            today=voice.date_of(voice.now),
            lines=[*agenda, *texts],
            more=len(message.more) + left_out,
            kinds=kinds,
        )

    return _longest_that_fits(lines, word)


def _abridged(item: Listed) -> Listed:
    """In a crowded message, quotations are cut shorter before any line is left out."""
    shown = item.shown
    if shown.gist:
        shown = replace(shown, gist=shorten(shown.gist, ABRIDGED_GIST))
    if shown.gist and topic_of(shown.gist):  # "send it" would say nothing without the title
        shown = replace(shown, title="")
    return replace(item, shown=shown, loops=tuple(map(_abridged, item.loops)))


def _longest_that_fits(lines: Sequence[_Line], word: Callable[[list[str]], str]) -> Composed:
    """The message with as many of the first lines as make one piece, and at least one."""
    texts = [each.text for each in lines[:MOST_LINES]]
    while len(texts) > 1 and len(word(texts)) > ONE_PIECE:
        texts.pop()
    shown = {each.item for each in lines[: len(texts)]}
    cut = [each.item for each in lines if each.item not in shown]
    return Composed(shorten(word(texts), ONE_PIECE), tuple(cut))


def _lines(voice: Voice, listed: Sequence[Listed]) -> list[_Line]:
    """Meetings come last, and their open loops stand only under them, with their own numbers."""
    apart = {item.id: item.shown for item in listed if not _is_meeting(item)}
    under_meetings: list[_Line] = []
    for meeting in filter(_is_meeting, listed):
        under_meetings.append(_Line(meeting.id, summary(voice, meeting.shown)))
        for loop in meeting.loops:
            shown = apart.pop(loop.id, loop.shown)
            under_meetings.append(_Line(loop.id, line(voice, shown)))
    first = [_Line(item_id, line(voice, shown)) for item_id, shown in apart.items()]
    return [*first, *under_meetings]


def _is_meeting(item: Listed) -> bool:
    return item.shown.kind == Kind.MEETING_PREP
