"""macOS: Core Graphics, whose answers are read as property lists."""

import ctypes as c
import plistlib
from typing import Any

HID_STATE, ANY_INPUT, ON_SCREEN_WITHOUT_DESKTOP, BINARY_PLIST = 1, 0xFFFFFFFF, 1 | 16, 200


def read(titles: bool) -> dict[str, object]:
	cg, cf = (c.CDLL(f"/System/Library/Frameworks/{n}.framework/{n}") for n in ("CoreGraphics", "CoreFoundation"))
	cg.CGSessionCopyCurrentDictionary.restype = cg.CGWindowListCopyWindowInfo.restype = c.c_void_p
	cf.CFPropertyListCreateData.restype = cf.CFDataGetBytePtr.restype = c.c_void_p
	cg.CGEventSourceSecondsSinceLastEventType.restype = c.c_double

	def taken(address: int | None) -> Any:
		value = c.c_void_p(address)
		data = value and c.c_void_p(cf.CFPropertyListCreateData(None, value, c.c_long(BINARY_PLIST), c.c_ulong(), None))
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
		"locked": bool(session.get("CGSSessionScreenIsLocked")) or not session.get("kCGSSessionOnConsoleKey", True),
		"fullscreen": (size.get("Width"), size.get("Height")) == whole,
		"pid": front.get("kCGWindowOwnerPID"),
		"app": front.get("kCGWindowOwnerName"),
		"title": front.get("kCGWindowName", "") if titles else "",
	}
