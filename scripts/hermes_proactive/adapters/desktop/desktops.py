"""Each kind of desktop answers with a snapshot's fields and the app's `pid`, or raises."""

import ctypes as c
import json
import os
import plistlib
import subprocess
from contextlib import closing
from datetime import datetime
from http.client import HTTPConnection
from typing import Any
from urllib.parse import quote

# Xlib's own handler ends the process, and a window may close at any moment.
_IGNORE = c.CFUNCTYPE(c.c_int, c.c_void_p, c.c_void_p)(lambda *_: 0)


class _SaverInfo(c.Structure):
    _fields_ = (
        ("window", c.c_ulong),
        ("state", c.c_int),
        ("kind", c.c_int),
        ("til_idle_mask", c.c_ulong * 3),
    )


def _session_locked() -> bool:
    try:
        command = ["loginctl", "show-session", "auto", "--property=LockedHint"]
        return b"=yes" in subprocess.run(command, capture_output=True, timeout=3).stdout
    except (OSError, subprocess.TimeoutExpired):
        return False


def x11(titles: bool) -> dict[str, object]:
    if os.getenv("WAYLAND_DISPLAY"):  # Xwayland sees only its own windows' input
        raise OSError("Wayland needs ActivityWatch.")
    x11, saver, info = c.CDLL("libX11.so.6"), c.CDLL("libXss.so.1"), _SaverInfo()
    x11.XOpenDisplay.restype = c.c_void_p
    x11.XSetErrorHandler(_IGNORE)
    if not (display := c.c_void_p(x11.XOpenDisplay(None))):
        raise OSError("DISPLAY names no display that can be opened.")

    def hint(window: int, name: bytes) -> list[int]:
        bits, count, spare, data = c.c_int(), c.c_ulong(), c.c_ulong(), c.c_void_p()
        asked = map(c.c_ulong, (window, x11.XInternAtom(display, name, 0), 0, 256, 0, 0))
        x11.XGetWindowProperty(display, *asked, *map(c.byref, (spare, bits, count, spare, data)))
        values = c.cast(data, c.POINTER(c.c_ulong if bits.value == 32 else c.c_ubyte))[
            : count.value
        ]
        x11.XFree(data)
        return list(values)

    try:
        root = x11.XDefaultRootWindow(display)
        if not saver.XScreenSaverQueryInfo(display, c.c_ulong(root), c.byref(info)):
            raise OSError("The display does not report idle time.")
        window = next(iter(hint(root, b"_NET_ACTIVE_WINDOW")), 0)
        return {
            "idle_seconds": info.til_idle_mask[1] / 1000,
            "locked": info.state == 1 or _session_locked(),
            "app": bytes(hint(window, b"WM_CLASS"))
            .rstrip(b"\0")
            .split(b"\0")[-1]
            .decode("latin-1"),
            "title": bytes(hint(window, b"_NET_WM_NAME") if titles else []).decode(
                errors="replace"
            ),
            "pid": next(iter(hint(window, b"_NET_WM_PID")), 0),
            "fullscreen": x11.XInternAtom(display, b"_NET_WM_STATE_FULLSCREEN", 0)
            in hint(window, b"_NET_WM_STATE"),
        }
    finally:
        x11.XCloseDisplay(display)


SM_REMOTESESSION = 0x1000
NOT_PRESENT, FULL_SCREEN = 1, (2, 3, 4)  # QUERY_USER_NOTIFICATION_STATE


def windows(titles: bool) -> dict[str, object]:
    system: Any = vars(c)["windll"]
    user, last_input = (
        system.user32,
        (c.c_uint32 * 2)(8, 0),
    )  # LASTINPUTINFO: its size, and a tick count
    state, pid, title = c.c_int(), c.c_uint32(), c.create_unicode_buffer(200)
    if not user.GetLastInputInfo(last_input) or system.shell32.SHQueryUserNotificationState(
        c.byref(state)
    ):
        raise OSError("The session does not answer.")
    user.GetForegroundWindow.restype = c.c_void_p
    if window := c.c_void_p(user.GetForegroundWindow()):
        user.GetWindowThreadProcessId(window, c.byref(pid))
        if titles:
            user.GetWindowTextW(window, title, len(title))
    elif state.value != NOT_PRESENT:  # as in a service, which never sees input
        raise OSError("There is no foreground window.")
    idle = c.c_int32(
        system.kernel32.GetTickCount() - last_input[1]
    ).value  # ticks wrap, and input may run ahead
    return {
        "idle_seconds": max(0, idle) / 1000,
        "locked": state.value == NOT_PRESENT,
        "fullscreen": state.value in FULL_SCREEN,
        "remote": bool(user.GetSystemMetrics(SM_REMOTESESSION)),
        "pid": pid.value,
        "title": title.value,
    }


HID_STATE, ANY_INPUT, ON_SCREEN_WITHOUT_DESKTOP, BINARY_PLIST = 1, 0xFFFFFFFF, 1 | 16, 200


def macos(titles: bool) -> dict[str, object]:
    """Core Graphics' answers are read as property lists."""
    cg, cf = (
        c.CDLL(f"/System/Library/Frameworks/{n}.framework/{n}")
        for n in ("CoreGraphics", "CoreFoundation")
    )
    cg.CGSessionCopyCurrentDictionary.restype = cg.CGWindowListCopyWindowInfo.restype = c.c_void_p
    cf.CFPropertyListCreateData.restype = cf.CFDataGetBytePtr.restype = c.c_void_p
    cg.CGEventSourceSecondsSinceLastEventType.restype = c.c_double

    def taken(address: int | None) -> Any:
        value = c.c_void_p(address)
        data = value and c.c_void_p(
            cf.CFPropertyListCreateData(None, value, c.c_long(BINARY_PLIST), c.c_ulong(), None)
        )
        if not data:
            raise OSError("There is no window server session.")
        plist = c.string_at(cf.CFDataGetBytePtr(data), cf.CFDataGetLength(data))
        cf.CFRelease(data)
        cf.CFRelease(value)
        return plistlib.loads(plist)

    session = taken(cg.CGSessionCopyCurrentDictionary())
    windows = taken(cg.CGWindowListCopyWindowInfo(ON_SCREEN_WITHOUT_DESKTOP, 0))  # front to back
    front: Any = next((window for window in windows if window["kCGWindowLayer"] == 0), {})
    size, screen = front.get("kCGWindowBounds", {}), cg.CGMainDisplayID()
    whole = cg.CGDisplayPixelsWide(screen), cg.CGDisplayPixelsHigh(screen)
    return {
        "idle_seconds": cg.CGEventSourceSecondsSinceLastEventType(HID_STATE, c.c_uint32(ANY_INPUT)),
        "locked": bool(session.get("CGSSessionScreenIsLocked"))
        or not session.get("kCGSSessionOnConsoleKey", True),
        "fullscreen": (size.get("Width"), size.get("Height")) == whole,
        "pid": front.get("kCGWindowOwnerPID"),
        "app": front.get("kCGWindowOwnerName"),
        "title": front.get("kCGWindowName", "") if titles else "",
    }


STALE_SECONDS = (
    240  # its watcher reports nothing new in the three minutes before it decides on "afk"
)


def activitywatch(port: int, now: datetime) -> dict[str, object]:
    def get(path: str) -> Any:
        with closing(HTTPConnection("127.0.0.1", port, timeout=5)) as server:
            server.request("GET", f"/api/0/buckets/{path}")
            return json.loads(server.getresponse().read(1_000_000))

    def newest(kind: str) -> tuple[float, float, dict[str, Any]]:
        """Seconds since its end and since its start, and its data. Old host names leave old buckets behind."""
        found = []
        for name in (name for name in buckets if buckets[name]["type"] == kind):
            for event in get(f"{quote(name, safe='')}/events?limit=1"):
                age = (now - datetime.fromisoformat(event["timestamp"])).total_seconds()
                found.append((age - event["duration"], age, event["data"]))
        return min(found, key=lambda event: event[0], default=(STALE_SECONDS, 0, {}))

    buckets = get("")
    ended, began, status = newest("afkstatus")
    if ended >= STALE_SECONDS:
        raise OSError("Its AFK watcher is not running.")
    age, _, window = newest("currentwindow")
    shown = {name: window.get(name) or "" for name in ("app", "title") if age < STALE_SECONDS}
    return {"idle_seconds": max(0, began if status["status"] == "afk" else ended), **shown}
