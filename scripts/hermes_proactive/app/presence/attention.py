"""What the gate needs to know of the owner: the state of their desk, and whether they sleep."""

from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.model.presence import DeskState
from hermes_proactive.model.settings import Settings
from hermes_proactive.rules.gate.view import Attention
from hermes_proactive.rules.presence.sleep import sleep_ends


def attention(store: Store, settings: Settings, now: datetime) -> Attention:
    is_asleep = asleep_until(store, settings, now) is not None
    return Attention(state=desk_state(store, now), asleep=is_asleep)


def desk_state(store: Store, now: datetime) -> DeskState:
    seen = store.seen.get()
    if seen is None:
        return DeskState.UNKNOWN
    return seen.state(now)


def asleep_until(store: Store, settings: Settings, now: datetime) -> datetime | None:
    """The noon at which the sleep mark lapses, while there is one."""
    fell_asleep = store.sleep_mark.get()
    if fell_asleep is None:
        return None
    return sleep_ends(fell_asleep, settings, now)
