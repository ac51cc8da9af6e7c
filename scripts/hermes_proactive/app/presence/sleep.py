"""Set and clear the sleep mark, which holds messages while the owner sleeps."""

from hermes_proactive.app.runtime import Runtime
from hermes_proactive.rules.presence.sleep import is_good_night, message_shows_awake


def mark(runtime: Runtime, *, asleep: bool) -> None:
    """Mark the owner as asleep from now on, or as awake."""
    with runtime.changing():
        if asleep:
            runtime.store.sleep_mark.put("", runtime.clock())
        else:
            runtime.store.sleep_mark.delete()


def heard(runtime: Runtime, text: str) -> None:
    """Notice a good night, or a first word in the morning, in any message of the owner's."""
    if is_good_night(text):
        mark(runtime, asleep=True)
        return
    fell_asleep = runtime.store.sleep_mark.get()
    if fell_asleep and message_shows_awake(fell_asleep, runtime.settings, runtime.clock()):
        mark(runtime, asleep=False)
