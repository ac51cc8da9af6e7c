"""Windows and macOS, with stand-in libraries that answer as the vendors document."""

import ctypes
import os
import plistlib
from types import SimpleNamespace as Library

import psutil
import pytest

from hermes_proactive.adapters.desktop import probe
from hermes_proactive.model.settings.model import Presence
from hermes_proactive.rules.presence.state import state_of
from tests.support.mail import NOW

pytestmark = pytest.mark.presence


def look(monkeypatch, platform, **rules):
    monkeypatch.setattr(probe, "sys", Library(platform=platform))
    return probe.probe(Presence(**rules), NOW)[0]


def windows(
    monkeypatch,
    *,
    ticks=5000,
    last=4000,
    notifications=5,
    remote=0,
    window=2**40,
    pid=0,
    works=1,
    **rules,
):
    def last_input(info):
        assert info[0] == ctypes.sizeof(info) == 8
        info[1] = last
        return works

    def notification_state(pointer):
        pointer._obj.value = notifications
        return 0

    def owner(handle, pointer):
        assert handle.value == window
        pointer._obj.value = pid

    user32 = Library(
        GetLastInputInfo=last_input,
        GetForegroundWindow=lambda: window,
        GetWindowThreadProcessId=owner,
        GetWindowTextW=lambda handle, buffer, size: setattr(buffer, "value", "Plan"),
        GetSystemMetrics=lambda index: {0x1000: remote}[index],
    )
    kernel32 = Library(GetTickCount=lambda: ctypes.c_int(ticks).value)
    system = Library(
        user32=user32,
        kernel32=kernel32,
        shell32=Library(SHQueryUserNotificationState=notification_state),
    )
    monkeypatch.setattr(ctypes, "windll", system, raising=False)
    return look(monkeypatch, "win32", **rules)


@pytest.mark.parametrize(
    ("answers", "state"),
    [
        ({}, "active"),
        ({"ticks": 400_000}, "away"),
        ({"notifications": 1, "window": None}, "away"),
        *(({"notifications": number}, "busy") for number in (2, 3, 4)),
        *(({"notifications": number}, "active") for number in (6, 7)),
        ({"remote": 1}, "remote"),
        ({"works": 0}, "unknown"),
        ({"window": None, "ticks": 400_000}, "unknown"),
    ],
)
def test_windows_states(monkeypatch, answers, state):
    assert state_of(windows(monkeypatch, **answers), Presence()) == state


@pytest.mark.parametrize(
    ("ticks", "last", "idle"), [(1000, 2**32 - 1000, 2), (2**31 + 500, 2**31 - 500, 1), (5, 9, 0)]
)
def test_windows_ticks_wrap(monkeypatch, ticks, last, idle):
    assert windows(monkeypatch, ticks=ticks, last=last).idle_seconds == idle


def test_windows_names_the_process_and_reads_a_title_only_on_request(monkeypatch):
    found = windows(monkeypatch, pid=os.getpid())
    assert (found.app, found.title) == (psutil.Process().name(), "")
    assert windows(monkeypatch, titles=True).title == "Plan"


def macos(monkeypatch, session, width=800, height=600, top=0, space=None):
    def window(layer, name):
        bounds = {"X": 0.0, "Y": float(top), "Width": float(width), "Height": float(height)}
        return {
            "kCGWindowLayer": layer,
            "kCGWindowOwnerName": name,
            "kCGWindowName": "Plan",
            "kCGWindowBounds": bounds,
        }

    values, data, released = (
        {1: session, 2: [window(25, "Menu bar"), window(0, "Keynote"), window(0, "Mail")]},
        {},
        [],
    )

    def create_data(allocator, value, form, options, error):
        assert form.value == 200
        data[value.value + 10] = ctypes.create_string_buffer(
            plistlib.dumps(values[value.value], fmt=plistlib.FMT_BINARY)
        )
        return value.value + 10

    library = Library(
        CGSessionCopyCurrentDictionary=lambda: None if session is None else 1,
        CGWindowListCopyWindowInfo=lambda option, relative: {(17, 0): 2}[option, relative],
        CGEventSourceSecondsSinceLastEventType=lambda state, kind: {(1, 2**32 - 1): 12.5}[
            state, kind.value
        ],
        CGMainDisplayID=lambda: 7,
        CGDisplayPixelsWide=lambda display: 1440,
        CGDisplayPixelsHigh=lambda display: 900,
        CFPropertyListCreateData=create_data,
        CFDataGetBytePtr=lambda handle: ctypes.addressof(data[handle.value]),
        CFDataGetLength=lambda handle: len(data[handle.value]) - 1,
        CFRelease=lambda handle: released.append(handle.value),
    )
    if space is not None:
        values[3] = [{"Current Space": {"type": space}}]
        library.CGSMainConnectionID = lambda: 9
        library.CGSCopyManagedDisplaySpaces = lambda connection: {9: 3}[connection]
    monkeypatch.setattr(ctypes, "CDLL", lambda path: library)
    found = look(monkeypatch, "darwin")
    assert sorted(released) == sorted([*data, *(handle - 10 for handle in data)])
    return found


def test_macos_takes_the_front_ordinary_window(monkeypatch):
    found = macos(monkeypatch, {"kCGSSessionOnConsoleKey": True})
    assert (found.app, found.title, found.idle_seconds, found.fullscreen) == (
        "Keynote",
        "",
        12.5,
        False,
    )
    assert macos(monkeypatch, {}, 1440, 900).fullscreen


@pytest.mark.parametrize(
    ("height", "space", "fullscreen"),
    [(863, 4, True), (863, 0, False), (863, None, False), (700, 4, False)],
    ids=["full screen", "zoomed", "the calls are gone", "another display is full"],
)
def test_macos_below_a_notch(monkeypatch, height, space, fullscreen):
    assert macos(monkeypatch, {}, 1440, height, top=37, space=space).fullscreen == fullscreen


@pytest.mark.parametrize(
    ("session", "state"),
    [
        ({"CGSSessionScreenIsLocked": True}, "away"),
        ({"kCGSSessionOnConsoleKey": False}, "away"),
        (None, "unknown"),
    ],
)
def test_macos_states(monkeypatch, session, state):
    assert state_of(macos(monkeypatch, session), Presence()) == state
