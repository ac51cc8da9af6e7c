"""Look at an X11 desktop, through Xlib and its screen saver extension."""

import ctypes
import os
import subprocess
from contextlib import closing

from hermes_proactive.adapters.desktop.look import Look, NoDesktop

SCREEN_SAVER_ON = 1
LONGEST_PROPERTY = 256  # in units of 32 bits
ANY_PROPERTY_TYPE = 0
LOGINCTL_TIMEOUT = 3  # seconds

# Xlib's own handler ends the process, and a window may close at any moment.
_ErrorHandler = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
_IGNORE_ERRORS = _ErrorHandler(lambda _display, _error: 0)


class _ScreenSaverInfo(ctypes.Structure):
    _fields_ = (
        ("window", ctypes.c_ulong),
        ("state", ctypes.c_int),
        ("kind", ctypes.c_int),
        ("til_or_since", ctypes.c_ulong),
        ("idle", ctypes.c_ulong),  # milliseconds
        ("event_mask", ctypes.c_ulong),
    )


class _Display:
    """A connection to the display that `DISPLAY` names."""

    def __init__(self) -> None:
        self._xlib = ctypes.CDLL("libX11.so.6")
        self._saver = ctypes.CDLL("libXss.so.1")
        self._xlib.XOpenDisplay.restype = ctypes.c_void_p
        self._xlib.XSetErrorHandler(_IGNORE_ERRORS)
        self._handle = ctypes.c_void_p(self._xlib.XOpenDisplay(None))
        if not self._handle:
            raise NoDesktop("no_desktop-display")
        self.root: int = self._xlib.XDefaultRootWindow(self._handle)

    def close(self) -> None:
        self._xlib.XCloseDisplay(self._handle)

    def screen_saver(self) -> _ScreenSaverInfo:
        info = _ScreenSaverInfo()
        root = ctypes.c_ulong(self.root)
        if not self._saver.XScreenSaverQueryInfo(self._handle, root, ctypes.byref(info)):
            raise NoDesktop("no_desktop-idle_time")
        return info

    def atom(self, name: bytes) -> int:
        """The number by which the server knows a name."""
        atom: int = self._xlib.XInternAtom(self._handle, name, 0)
        return atom

    def values(self, window: int, name: bytes) -> list[int]:
        """A window's property, as numbers or as bytes. Empty if the window has none."""
        bits = ctypes.c_int()
        count = ctypes.c_ulong()
        data = ctypes.c_void_p()
        unwanted = ctypes.c_ulong()
        self._xlib.XGetWindowProperty(
            self._handle,
            ctypes.c_ulong(window),
            ctypes.c_ulong(self.atom(name)),
            ctypes.c_ulong(0),  # the offset
            ctypes.c_ulong(LONGEST_PROPERTY),
            ctypes.c_ulong(0),  # do not delete it
            ctypes.c_ulong(ANY_PROPERTY_TYPE),
            ctypes.byref(unwanted),  # its type
            ctypes.byref(bits),
            ctypes.byref(count),
            ctypes.byref(unwanted),  # the bytes that are left
            ctypes.byref(data),
        )
        if bits.value == 32:  # Xlib hands these over as longs, whatever their size
            values = ctypes.cast(data, ctypes.POINTER(ctypes.c_ulong))[: count.value]
        else:
            values = ctypes.cast(data, ctypes.POINTER(ctypes.c_ubyte))[: count.value]
        self._xlib.XFree(data)
        return list(values)

    def number(self, window: int, name: bytes) -> int:
        """A property that holds one number, or 0."""
        values = self.values(window, name)
        if not values:
            return 0
        return values[0]


def look(*, titles: bool) -> Look:
    """What the window manager and the screen saver say."""
    if os.getenv("WAYLAND_DISPLAY"):  # Xwayland sees only its own windows' input
        raise NoDesktop("no_desktop-wayland")
    with closing(_Display()) as display:
        saver = display.screen_saver()
        window = display.number(display.root, b"_NET_ACTIVE_WINDOW")
        title = ""
        if titles:
            title = bytes(display.values(window, b"_NET_WM_NAME")).decode(errors="replace")
        window_states = display.values(window, b"_NET_WM_STATE")
        return Look(
            idle_seconds=saver.idle / 1000,
            locked=saver.state == SCREEN_SAVER_ON or _is_session_locked(),
            app=_class_name(display, window),
            title=title,
            window=window,
            pid=display.number(window, b"_NET_WM_PID"),
            fullscreen=display.atom(b"_NET_WM_STATE_FULLSCREEN") in window_states,
        )


def _class_name(display: _Display, window: int) -> str:
    """`WM_CLASS` holds the instance's name and then the class's, each ended by a zero."""
    names = bytes(display.values(window, b"WM_CLASS")).rstrip(b"\0").split(b"\0")
    return names[-1].decode("latin-1")


def _is_session_locked() -> bool:
    command = ["loginctl", "show-session", "auto", "--property=LockedHint"]
    try:
        answer = subprocess.run(command, capture_output=True, timeout=LOGINCTL_TIMEOUT)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return b"=yes" in answer.stdout
