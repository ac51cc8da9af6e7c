"""Shadow, pause, and who the owner is in the chat."""

from dataclasses import replace
from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.pin import Pin


def activate(runtime: Runtime) -> bool:
    """Leave shadow; what was only rehearsed may now be said. False if it was on already."""
    with runtime.changing():
        mode = runtime.store.mode
        if not mode.active:
            runtime.store.outbox.release_shadow()
            runtime.store.mode = replace(mode, active=True, empty_digest=None)
    return not mode.active


def pause(runtime: Runtime, until: datetime | None) -> None:
    """None resumes."""
    with runtime.changing():
        runtime.store.mode = replace(runtime.store.mode, paused_until=until)


def pinned_owner(store: Store) -> Pin | None:
    return store.pin.get()


def pin_owner(runtime: Runtime, platform: str, user_id: str, chat_id: str = "") -> None:
    with runtime.store.transaction():
        before = pinned_owner(runtime.store)
        if not chat_id and before and (before.platform, before.user_id) == (platform, user_id):
            return
        runtime.store.pin.put("", Pin(platform, user_id, chat_id))
