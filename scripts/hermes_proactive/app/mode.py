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


def pin_owner(runtime: Runtime, platform: str, user_id: str, chat_id: str) -> None:
    """Obey this sender in this private chat, going by a message of theirs."""
    store = runtime.store
    with store.transaction():
        before = pinned_owner(store)
        named_as = ""
        if before and before.platform == platform:
            named_as = before.named_as
            if before.user_id != user_id:
                named_as = before.user_id
        store.pin.put("", Pin(platform, user_id, chat_id, named_as))


def name_owner(runtime: Runtime, platform: str, name: str) -> bool:
    """Say whom to expect. Naming the pinned owner again changes nothing.

    True if this unseats an owner who had written on that platform.
    """
    store = runtime.store
    with store.transaction():
        before = pinned_owner(store)
        if before is None or before.platform != platform:
            before = Pin(platform, "")
        if name in (before.user_id, before.named_as):
            return False
        store.pin.put("", Pin(platform, name))
        return bool(before.chat_id)
