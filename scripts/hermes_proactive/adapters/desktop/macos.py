"""Look at a macOS desktop, through Core Graphics. Its answers are read as property lists."""

import ctypes
import plistlib
from typing import Any

from hermes_proactive.adapters.desktop.look import Look
from hermes_proactive.model.errors import Problem

HID_SYSTEM_STATE = 1
ANY_INPUT = 0xFFFFFFFF
ON_SCREEN_ONLY = 1
WITHOUT_DESKTOP = 16
ORDINARY_LAYER = 0  # not the menu bar, the Dock or an overlay
BINARY_PLIST = 200
FULL_SCREEN_SPACE = 4


def look(*, titles: bool) -> Look:
    """What the window server says about the session and its front window."""
    graphics = _framework("CoreGraphics")
    graphics.CGSessionCopyCurrentDictionary.restype = ctypes.c_void_p
    graphics.CGWindowListCopyWindowInfo.restype = ctypes.c_void_p
    graphics.CGEventSourceSecondsSinceLastEventType.restype = ctypes.c_double

    session = _read_and_release(graphics.CGSessionCopyCurrentDictionary())
    is_locked = bool(session.get("CGSSessionScreenIsLocked"))
    is_on_console = session.get("kCGSSessionOnConsoleKey", True)

    window = _front_window(graphics)
    title = ""
    if titles:
        title = window.get("kCGWindowName", "")

    any_input = ctypes.c_uint32(ANY_INPUT)
    return Look(
        idle_seconds=graphics.CGEventSourceSecondsSinceLastEventType(HID_SYSTEM_STATE, any_input),
        locked=is_locked or not is_on_console,
        fullscreen=_fills_main_display(graphics, window),
        pid=window.get("kCGWindowOwnerPID", 0),
        app=window.get("kCGWindowOwnerName", ""),
        title=title,
    )


def _framework(name: str) -> ctypes.CDLL:
    return ctypes.CDLL(f"/System/Library/Frameworks/{name}.framework/{name}")


def _front_window(graphics: ctypes.CDLL) -> Any:
    """The properties of the frontmost ordinary window. Empty if there is none."""
    address = graphics.CGWindowListCopyWindowInfo(ON_SCREEN_ONLY | WITHOUT_DESKTOP, 0)
    for window in _read_and_release(address):  # front to back
        if window["kCGWindowLayer"] == ORDINARY_LAYER:
            return window
    return {}


def _fills_main_display(graphics: ctypes.CDLL, window: Any) -> bool:
    bounds = window.get("kCGWindowBounds", {})
    display = graphics.CGMainDisplayID()
    width: int = graphics.CGDisplayPixelsWide(display)
    height: int = graphics.CGDisplayPixelsHigh(display)
    if bounds.get("Width") != width:
        return False
    if bounds["Height"] == height:
        return True
    # Below a notch, a full-screen window has the same bounds as one that is only zoomed.
    reaches_bottom = bounds["Y"] + bounds["Height"] == height
    return reaches_bottom and _shows_full_screen_space(graphics)


def _shows_full_screen_space(graphics: ctypes.CDLL) -> bool:
    """Whether a display shows a full-screen app. Apple does not document these calls."""
    try:
        connection = graphics.CGSMainConnectionID()
        graphics.CGSCopyManagedDisplaySpaces.restype = ctypes.c_void_p
        displays = _read_and_release(graphics.CGSCopyManagedDisplaySpaces(connection))
    except (AttributeError, Problem):
        return False
    spaces = [display.get("Current Space", {}) for display in displays]
    return any(space.get("type") == FULL_SCREEN_SPACE for space in spaces)


def _read_and_release(address: int | None) -> Any:
    """A Core Foundation object that we own, as Python values."""
    foundation = _framework("CoreFoundation")
    foundation.CFPropertyListCreateData.restype = ctypes.c_void_p
    foundation.CFDataGetBytePtr.restype = ctypes.c_void_p

    value = ctypes.c_void_p(address)
    if not value:
        raise Problem("no_desktop-window_server")
    form = ctypes.c_long(BINARY_PLIST)
    no_options = ctypes.c_ulong()
    data = ctypes.c_void_p(foundation.CFPropertyListCreateData(None, value, form, no_options, None))
    if not data:
        raise Problem("no_desktop-window_server")
    plist = ctypes.string_at(foundation.CFDataGetBytePtr(data), foundation.CFDataGetLength(data))
    foundation.CFRelease(data)
    foundation.CFRelease(value)
    return plistlib.loads(plist)
