"""Word an answer, in the owner's language."""

from collections.abc import Iterable

from hermes_proactive.app.messages.gather import show_stored, voice_of
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.items import Item
from hermes_proactive.model.replies import Answer
from hermes_proactive.rules.wording.compose import pieces
from hermes_proactive.rules.wording.lines import line
from hermes_proactive.rules.wording.neutral import Worded

MOST_ITEMS_SHOWN = 10  # under "Which one?" and under what `undo` took back


def lines_of(runtime: Runtime, items: Iterable[Item]) -> list[Worded]:
    """A numbered line for each item."""
    voice = voice_of(runtime)
    lines = []
    for item in items:
        shown = show_stored(voice, runtime.store, item)
        lines.append(line(voice, shown))
    return lines


def tell(runtime: Runtime, phrase: str, /, *items: Item, **values: object) -> Answer:
    """The phrase `chat.PHRASE`, and under it the items that it is about."""
    head = voice_of(runtime).say(f"chat.{phrase}", **values)
    parts = pieces([head, *lines_of(runtime, items)])
    return Answer(parts=parts, items=items)
