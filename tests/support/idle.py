"""A profile that is set up and run through real processes, as cron and a shell would."""

import json
import os
import resource
import statistics
import subprocess
import sys
import time
from typing import NamedTuple

from hermes_proactive.model.home import Home
from tests.support.mail import ME

SETUP = f"setup --yes --me {ME} --timezone UTC --channel console --secrets file --active"
BARE_RUNS = 3
SETTLING_SECONDS = 0.15  # after which a file's times are sure to differ from those of a change


class Cost(NamedTuple):
    seconds: float
    starts: float


class Installed:
    def __init__(self, folder, *options):
        self.home = Home((folder / ".hermes").resolve())
        self.variables = {
            **os.environ,
            "HOME": str(folder),
            "HERMES_HOME": str(self.home.root),
            "PATH": "",  # so that set-up finds no Hermes
        }
        for name in ("DISPLAY", "WAYLAND_DISPLAY", "PYTHONDONTWRITEBYTECODE"):
            self.variables.pop(name, None)
        self.command(*SETUP.split(), *options)
        self.variables["PATH"] = os.environ["PATH"]
        time.sleep(SETTLING_SECONDS)

    def python(self, *arguments, text=""):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(
            command, env=self.variables, input=text, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done

    def command(self, *arguments):
        return self.python("-m", "hermes_proactive", *arguments).stdout

    def launcher(self, job):
        return self.home.root / "scripts" / f"proactive-{job}.py"

    def tick(self, job):
        """Fire a job. Returns whether it was started, rather than ended by its launcher."""
        before = self._last_end()
        self.python(self.launcher(job))
        return self._last_end() != before

    def configure(self, **settings):
        config = json.loads(self.home.config.read_text())
        self.home.config.write_text(json.dumps({**config, **settings}))

    def _last_end(self):
        mark = self.home.run / "job-ended"
        return mark.exists() and mark.stat().st_mtime_ns


def processor_seconds(work):
    """What the processes that `work` starts and waits for have used."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def cost(work, runs):
    """The median processor time of some work: in seconds, and in bare interpreter starts."""
    seconds = []
    bare = []
    for _ in range(runs):
        seconds.append(processor_seconds(work))
        for _ in range(BARE_RUNS):
            bare.append(processor_seconds(lambda: subprocess.run([sys.executable, "-c", "pass"])))
    median = statistics.median(seconds)
    return Cost(median, median / statistics.median(bare))
