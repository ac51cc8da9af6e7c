"""`/nudge undo`: take back what the last message changed."""

from dataclasses import replace

from hermes_proactive.app.learning.review import follow_item
from hermes_proactive.app.learning.study import Study
from hermes_proactive.app.replies.answers import MOST_ITEMS_SHOWN, tell
from hermes_proactive.app.replies.items import set_muted
from hermes_proactive.app.replies.mode import restore_pause
from hermes_proactive.app.replies.priority import restore_priority
from hermes_proactive.app.replies.timezone import set_zone
from hermes_proactive.app.replies.turn import Turn
from hermes_proactive.app.world.loops import refold
from hermes_proactive.model.items import Actor, Item, ItemState
from hermes_proactive.model.replies import Answer, Change, Request, Special
from hermes_proactive.model.verbs import Verb


def undo(turn: Turn, request: Request) -> Answer:
    """The owner may take back anybody's change, and the agent only its own."""
    if request.actor != Actor.OWNER and turn.history.last_actor() == Actor.OWNER:
        return tell(turn.runtime, "not_the_agents")
    changes = turn.history.take_last()
    if not changes:
        return tell(turn.runtime, "nothing")

    items: list[Item] = []
    for change in reversed(changes):
        _restore_setting(turn, change)
        item = _restore_item(turn, change, request.actor)
        if item:
            items.insert(0, item)
    return tell(turn.runtime, "undo", *items[:MOST_ITEMS_SHOWN], verb=changes[0].verb)


def _restore_setting(turn: Turn, change: Change) -> None:
    """Put back what the change did apart from any item."""
    if change.verb == Verb.PAUSE:
        restore_pause(turn, change)
    elif change.verb == Verb.TIMEZONE:
        set_zone(turn, change.value)
    elif change.verb == Verb.MUTE:
        set_muted(turn, change.value, muted=False)
    elif change.verb == Special.UNMUTE:
        set_muted(turn, change.value, muted=True)
    elif change.verb == Verb.PRIORITY:
        restore_priority(turn, change)


def _restore_item(turn: Turn, change: Change, actor: Actor) -> Item | None:
    """Put the change's item back as it was, and return it as it then stands."""
    current = turn.store.items.get(change.item)
    if current is None:
        return None
    if current.closed_by in (Actor.SOURCE, Actor.DREAM):
        return current  # what has ended since stays closed

    earlier = _before_change(turn, current, change, actor)
    restored = replace(earlier, key=current.key, thread=current.thread)  # threads may have merged
    turn.store.items.save(restored, actor, Verb.UNDO, turn.now)
    if change.verb == Special.REVIEW:
        follow_item(Study.of(turn.runtime), restored)
    if restored.thread:  # its mail may have settled it meanwhile
        refold(turn.store, turn.runtime.settings, [restored.thread], turn.now)
    return turn.store.items.get(restored.id)


def _before_change(turn: Turn, item: Item, change: Change, actor: Actor) -> Item:
    """The item as it stood before the change. One that the change added is dropped."""
    if not change.revision:
        return item.closed(ItemState.DROPPED, actor, turn.now)
    for revision in turn.store.items.revisions(item.id):
        if revision.id == change.revision:
            return revision.item
    return item
