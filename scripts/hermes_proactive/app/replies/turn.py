"""What the commands of one message share."""

from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.due import When
from hermes_proactive.model.items import Actor, Item
from hermes_proactive.model.replies import Change, Request
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.typed_times import typed_when

UNDO_DEPTH = 10  # messages


class UndoHistory:
    """The changes of the last few messages. `undo` takes those of one message back together."""

    def __init__(self, store: Store) -> None:
        self._shelf = store.undo_history
        self._has_entry = False  # whether the newest entry is the current message's

    def record(self, change: Change) -> None:
        """Add a change to those of the current message."""
        entries = list(self._shelf.get() or [])
        if self._has_entry and entries:
            entries[-1] = [*entries[-1], change]
        else:
            entries.append([change])
        self._shelf.put("", entries[-UNDO_DEPTH:])
        self._has_entry = True

    def last_actor(self) -> Actor | None:
        """Who made the changes that `undo` would take back."""
        entries = self._shelf.get()
        if not entries:
            return None
        return entries[-1][0].actor

    def take_last(self) -> list[Change]:
        """Remove and return the changes of the last message that made any."""
        entries = self._shelf.get()
        if not entries:
            return []
        self._shelf.put("", entries[:-1])
        self._has_entry = False
        return list(entries[-1])

    def clear(self) -> None:
        self._shelf.delete()


class Turn:
    """One message from the owner, or one call by the agent, while it is carried out."""

    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.store = runtime.store
        self.now: datetime = runtime.clock()
        self.history = UndoHistory(runtime.store)

    @property
    def schedule(self) -> Schedule:
        """It is read anew, since an earlier command of the message may have changed the zone."""
        return self.runtime.schedule

    def find_when(self, text: str) -> When | None:
        """The time that a typed text names, if any."""
        return typed_when(text, self.schedule, self.runtime.owner, self.now)

    def last_revision(self, item: Item) -> int:
        """The id of the item's newest revision; 0 if it has never been stored."""
        revisions = self.store.items.revisions(item.id)
        return max((revision.id for revision in revisions), default=0)

    def save(self, request: Request, item: Item, *, muted_address: str = "") -> Item:
        """Store a changed or new item so that `undo` can take the change back."""
        revision = self.last_revision(item)
        saved = self.store.items.save(item, request.actor, request.verb, self.now)
        change = Change(
            verb=request.verb,
            item=saved.id,
            revision=revision,
            value=muted_address,
            actor=request.actor,
        )
        self.history.record(change)
        return saved
