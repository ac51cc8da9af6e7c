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
    return (bounds.get("Width"), bounds.get("Height")) == (width, height)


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
