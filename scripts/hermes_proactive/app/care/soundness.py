"""Check that the whole store still opens, mend what does not, and tell the owner."""

from hermes_proactive.adapters.store.damage import find_damage, mend
from hermes_proactive.app.care.hold import sources_held
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world import notices
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.log import log


def make_sound(runtime: Runtime) -> int:
    """Returns how many rows were mended. Raises `Problem` for damage that takes a restore."""
    store = runtime.store
    path = runtime.home.store
    if not find_damage(path, store.cipher):
        return 0
    with sources_held(runtime.turns):
        try:
            mended = mend(path, store.cipher)
        except Problem:
            with runtime.changing():
                notices.store_damaged(store, runtime.clock())
            raise
    log.warning("damaged rows mended: %d", mended)
    with runtime.changing():
        notices.store_mended(store, runtime.clock())
    return mended
