"""X11: the window manager's hints and the screen saver extension."""

import ctypes as c
import os
import subprocess

# Xlib's own handler ends the process, and a window may close at any moment.
_IGNORE = c.CFUNCTYPE(c.c_int, c.c_void_p, c.c_void_p)(lambda *_: 0)


class _SaverInfo(c.Structure):
	_fields_ = (("window", c.c_ulong), ("state", c.c_int), ("kind", c.c_int), ("til_idle_mask", c.c_ulong * 3))


def _session_locked() -> bool:
	try:
		command = ["loginctl", "show-session", "auto", "--property=LockedHint"]
		return b"=yes" in subprocess.run(command, capture_output=True, timeout=3).stdout
	except (OSError, subprocess.TimeoutExpired):
		return False


def read(titles: bool) -> dict[str, object]:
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
		values = c.cast(data, c.POINTER(c.c_ulong if bits.value == 32 else c.c_ubyte))[: count.value]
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
			"app": bytes(hint(window, b"WM_CLASS")).rstrip(b"\0").split(b"\0")[-1].decode("latin-1"),
			"title": bytes(hint(window, b"_NET_WM_NAME") if titles else []).decode(errors="replace"),
			"pid": next(iter(hint(window, b"_NET_WM_PID")), 0),
			"fullscreen": x11.XInternAtom(display, b"_NET_WM_STATE_FULLSCREEN", 0) in hint(window, b"_NET_WM_STATE"),
		}
	finally:
		x11.XCloseDisplay(display)
