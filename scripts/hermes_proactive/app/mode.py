"""Shadow, pause, and who the owner is in the chat."""

from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.pin import Pin


def activate(runtime: Runtime) -> bool:
    """Leave shadow, so that what was only rehearsed may be said. False if it was on already."""
    store = runtime.store
    with runtime.changing():
        mode = store.mode
        if mode.active:
            return False
        store.outbox.release_shadow()
        store.mode = replace(mode, active=True, empty_digest=None)
        return True


def pause(runtime: Runtime, until: datetime | None) -> None:
    """Hold everything but urgent changes and reminders until a moment. None ends a pause."""
    store = runtime.store
    with runtime.changing():
        store.mode = replace(store.mode, paused_until=until)


def pinned_owner(store: Store) -> Pin | None:
    """The one sender who is obeyed."""
    return store.pin.get()


def pin_owner(runtime: Runtime, platform: str, user_id: str, chat_id: str = "") -> None:
    """Name the one sender who is obeyed. Naming them again keeps the chat that is known."""
    store = runtime.store
    with store.transaction():
        before = pinned_owner(store)
        is_same = before and before.platform == platform and before.user_id == user_id
        if chat_id or not is_same:
            store.pin.put("", Pin(platform, user_id, chat_id))
