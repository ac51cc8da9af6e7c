"""Word a message of the outbox from the items as the store has them now."""

from collections.abc import Sequence
from dataclasses import replace

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.messages.agenda import event_lines
from hermes_proactive.app.messages.gather import show_stored, voice_of
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.offers import offered_verb
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.outbox import Lane, Message
from hermes_proactive.rules.wording.compose import Composed, Listed, word_message
from hermes_proactive.rules.wording.voice import Voice

EVENTS_IN_DIGEST = 8  # so that they leave room for its items


def compose(runtime: Runtime, message: Message) -> Composed:
    """The message's text, in our own words."""
    store = runtime.store
    voice = voice_of(runtime)
    listed = []
    for entry in message.entries:
        item = store.items.get(entry.item)
        if item is None:
            continue
        shown = show_stored(voice, store, item, unsure=entry.unsure)
        shown = replace(shown, action=offered_verb(store, runtime.grants, item))
        loops = _open_with_guests(voice, store, item)
        listed.append(Listed(id=item.id, shown=shown, loops=loops))
    agenda: Sequence[str] = ()
    if message.lane == Lane.DIGEST and runtime.settings.digest.agenda:
        agenda = event_lines(voice, store, voice.date_of(voice.now), limit=EVENTS_IN_DIGEST)
    return word_message(voice, message, listed, agenda)


def _open_with_guests(voice: Voice, store: Store, item: Item) -> tuple[Listed, ...]:
    if item.kind != Kind.MEETING_PREP:
        return ()
    loops = []
    for loop_id in item.open_loops:
        loop = store.items.get(loop_id)
        if loop and loop.is_open:
            loops.append(Listed(id=loop.id, shown=show_stored(voice, store, loop)))
    return tuple(loops)
