"""Look at a Windows desktop, through user32, shell32 and kernel32."""

import ctypes
from typing import Any

from hermes_proactive.adapters.desktop.look import Look, NoDesktop

SM_REMOTESESSION = 0x1000
LONGEST_TITLE = 200  # characters

# Values of QUERY_USER_NOTIFICATION_STATE.
NOT_PRESENT = 1
FULL_SCREEN = (2, 3, 4)  # an app, a Direct3D game, a presentation


def look(*, titles: bool) -> Look:
    """What the session says about its input and its foreground window."""
    system: Any = vars(ctypes)["windll"]  # which exists only on Windows
    user32 = system.user32
    idle_seconds = _idle_seconds(system)
    state = _notification_state(system)

    user32.GetForegroundWindow.restype = ctypes.c_void_p
    window = ctypes.c_void_p(user32.GetForegroundWindow())
    if not window and state != NOT_PRESENT:  # as in a service, which never sees input
        raise NoDesktop("no_desktop-foreground")

    pid = ctypes.c_uint32()
    title = ctypes.create_unicode_buffer(LONGEST_TITLE)
    if window:
        user32.GetWindowThreadProcessId(window, ctypes.byref(pid))
    if window and titles:
        user32.GetWindowTextW(window, title, len(title))

    return Look(
        idle_seconds=idle_seconds,
        locked=state == NOT_PRESENT,
        fullscreen=state in FULL_SCREEN,
        remote=bool(user32.GetSystemMetrics(SM_REMOTESESSION)),
        window=window.value,
        pid=pid.value,
        title=title.value,
    )


def _idle_seconds(system: Any) -> float:
    last_input = (ctypes.c_uint32 * 2)()  # LASTINPUTINFO: its own size, and a tick count
    last_input[0] = ctypes.sizeof(last_input)
    if not system.user32.GetLastInputInfo(last_input):
        raise NoDesktop("no_desktop-session")
    # Ticks wrap at 32 bits, and the last input may lie just ahead of the count.
    ticks = system.kernel32.GetTickCount() - last_input[1]
    milliseconds = ctypes.c_int32(ticks).value
    return max(0, milliseconds) / 1000


def _notification_state(system: Any) -> int:
    state = ctypes.c_int()
    failure = system.shell32.SHQueryUserNotificationState(ctypes.byref(state))
    if failure:
        raise NoDesktop("no_desktop-session")
    return state.value
