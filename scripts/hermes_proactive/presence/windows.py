"""Windows, in the owner's own session."""

import ctypes as c
from typing import Any

SM_REMOTESESSION = 0x1000
NOT_PRESENT, FULL_SCREEN = 1, (2, 3, 4)  # QUERY_USER_NOTIFICATION_STATE


def read(titles: bool) -> dict[str, object]:
	system: Any = vars(c)["windll"]
	user, last_input = system.user32, (c.c_uint32 * 2)(8, 0)  # LASTINPUTINFO: its size, and a tick count
	state, pid, title = c.c_int(), c.c_uint32(), c.create_unicode_buffer(200)
	if not user.GetLastInputInfo(last_input) or system.shell32.SHQueryUserNotificationState(c.byref(state)):
		raise OSError("The session does not answer.")
	user.GetForegroundWindow.restype = c.c_void_p
	if window := c.c_void_p(user.GetForegroundWindow()):
		user.GetWindowThreadProcessId(window, c.byref(pid))
		if titles:
			user.GetWindowTextW(window, title, len(title))
	elif state.value != NOT_PRESENT:  # as in a service, which never sees input
		raise OSError("There is no foreground window.")
	idle = c.c_int32(system.kernel32.GetTickCount() - last_input[1]).value  # ticks wrap, and input may run ahead
	return {
		"idle_seconds": max(0, idle) / 1000,
		"locked": state.value == NOT_PRESENT,
		"fullscreen": state.value in FULL_SCREEN,
		"remote": bool(user.GetSystemMetrics(SM_REMOTESESSION)),
		"pid": pid.value,
		"title": title.value,
	}
