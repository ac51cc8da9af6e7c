"""Word one message of the outbox."""

from collections.abc import Callable, Iterable, Sequence

from hermes_proactive.adapters.own_templates import own_phrases
from hermes_proactive.adapters.store import Store
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import LOOP_KINDS
from hermes_proactive.model.outbox import Message
from hermes_proactive.rules.wording.lines import Shown, line, show_stored, summary
from hermes_proactive.rules.wording.neutral import disarm, shorten
from hermes_proactive.rules.wording.voice import Voice

ONE_PIECE = 1900  # some platforms split a message at 2,000 characters


def voice_of(runtime: Runtime) -> Voice:
    return Voice(
        runtime.schedule,
        runtime.clock(),
        own_phrases(runtime.home.templates, runtime.settings.language),
    )


def pieces(lines: Iterable[str]) -> tuple[str, ...]:
    parts: list[str] = []
    for text in lines:
        if parts and len(parts[-1]) + len(text) < ONE_PIECE:
            parts[-1] += f"\n{text}"
        else:
            parts.append(text)
    return tuple(parts)


def fit(count: int, render: Callable[[int], str]) -> str:
    """`render(n)` words the first n of `count` lines; the most that make one piece are used."""
    for shown in range(min(count, 60), 1, -1):
        if len(text := render(shown)) <= ONE_PIECE:
            return text
    return shorten(render(min(count, 1)), ONE_PIECE)


def _lines(voice: Voice, store: Store, items: Sequence[tuple[Item, Shown]]) -> list[str]:
    """Meetings come last, and their open loops stand only under them, with their own numbers."""
    own = {item.id: shown for item, shown in items if item.kind != "meeting_prep"}
    meetings: list[str] = []
    for item, shown in items:
        if item.kind == "meeting_prep":
            loops = [loop for loop in map(store.items.get, item.related) if loop and loop.is_open]
            meetings.append(summary(voice, shown))
            meetings += [
                line(voice, own.pop(loop.id, show_stored(voice, store, loop))) for loop in loops
            ]
    return [*(line(voice, shown) for shown in own.values()), *meetings]


def word(voice: Voice, store: Store, message: Message) -> str:
    stored = ((item, entry) for entry in message.entries if (item := store.items.get(entry.item)))
    pairs = [(item, show_stored(voice, store, item, unsure=entry.unsure)) for item, entry in stored]
    items = [shown for _, shown in pairs]
    if message.lane in ("notice", "companion"):
        return shorten(disarm("\n\n".join(summary(voice, item) for item in items)), ONE_PIECE)
    if message.lane != "digest" and len(items) == 1 and items[0].kind != "meeting_prep":
        block = "loop" if items[0].kind in LOOP_KINDS and items[0].quote else "single"
        return shorten(
            voice.say(f"messages.{block}", item=items[0], summary=summary(voice, items[0])),
            ONE_PIECE,
        )
    lines = _lines(voice, store, pairs)

    def render(shown: int) -> str:
        return voice.say(
            "messages.digest" if message.lane == "digest" else "messages.several",
            today=voice.date_of(voice.now),
            lines=lines[:shown],
            more=len(message.more) + len(lines) - shown,
            kinds=sorted({item.kind for item in items}),
        )

    return fit(len(lines), render)


def compose(runtime: Runtime, message: Message) -> str:
    return word(voice_of(runtime), runtime.store, message)
