"""A real Secret Service: gnome-keyring on a session bus of its own."""

import os
import subprocess
import time
from contextlib import ExitStack, contextmanager

from tests.support.needs import ROOT, program


@contextmanager
def desktop_session(scratch_home):
    """The environment of a desktop session whose keyring is unlocked."""
    bus, keyring = program("dbus-daemon", "dbus"), program("gnome-keyring-daemon", "gnome-keyring")
    variables = os.environ | {
        "PYTHONPATH": str(ROOT / "scripts"),
        "XDG_RUNTIME_DIR": str(scratch_home),
    }
    with ExitStack() as stack:

        def start(*command):
            pipes = {
                "stdin": subprocess.PIPE,
                "stdout": subprocess.PIPE,
                "stderr": subprocess.DEVNULL,
            }
            process = stack.enter_context(
                subprocess.Popen(command, env=variables, text=True, **pipes)
            )
            stack.callback(process.kill)
            return process

        address = start(bus, "--session", "--print-address").stdout.readline().strip()
        variables["DBUS_SESSION_BUS_ADDRESS"] = address
        with start(keyring, "--foreground", "--unlock", "--components=secrets").stdin as password:
            password.write("password")
        ask = [program("dbus-send", "dbus"), "--print-reply", "--dest=org.freedesktop.DBus", "/"]
        ask += ["org.freedesktop.DBus.NameHasOwner", "string:org.freedesktop.secrets"]
        deadline = time.monotonic() + 60
        while (
            b"true"
            not in subprocess.run(ask, env=variables, capture_output=True, check=False).stdout
        ):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        yield variables
