"""A real profile in the test's scratch home: key file, store, Maildir and console channel."""

import mailbox
from contextlib import contextmanager

from click.testing import CliRunner

from hermes_proactive.adapters.profile import create_profile
from hermes_proactive.app.mode import activate
from hermes_proactive.cli import cli
from hermes_proactive.jobs import run_job
from hermes_proactive.model.home import Home
from hermes_proactive.model.ports import Receipt
from hermes_proactive.model.settings.parsing import parse_settings
from hermes_proactive.wiring import open_runtime
from tests.support.mail import ME, NOW


class Profile:
    def __init__(self, folder, *, active=True, **config):
        self.home = Home.current()
        self.maildir = mailbox.Maildir(folder / "mail")
        self.now, self.sent = NOW, []
        data = {
            "me": ME,
            "timezone": "Europe/Berlin",
            "sources": [{"type": "mail", "path": str(folder / "mail")}],
        }
        self.key_file = create_profile(self.home, parse_settings(data | config), "file")
        if active:
            with self.runtime() as runtime:
                activate(runtime)

    def send(self, text):
        self.sent.append(text)
        return Receipt("sent")

    @contextmanager
    def runtime(self):
        """On the test's clock, and sending to `self.sent`."""
        with open_runtime(self.home) as runtime:
            runtime.clock, runtime.open_channel = lambda: self.now, lambda _: self
            yield runtime

    def run(self, *jobs):
        for job in jobs:
            with self.runtime() as runtime:
                run_job(runtime, job)


def run_cli(*args, **options):
    return CliRunner().invoke(cli, [str(arg) for arg in args], catch_exceptions=False, **options)
