"""A no-change IMAP sync of 20,000 messages against one of 200, on a real Dovecot."""

import statistics
import tempfile
import time
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from hermes_proactive.adapters.profile import create_profile, secrets_of
from hermes_proactive.app.stages import sync
from hermes_proactive.model.home import Home
from hermes_proactive.model.settings.parsing import parse_settings
from hermes_proactive.wiring import open_runtime
from tests.support.dovecot import PASSWORD, running_dovecot
from tests.support.mail import ME, raw_mail

FOLDERS = ("INBOX", "INBOX", "Archive", "Sent")


def filled_account(server, size):
    account = server.account()
    now = datetime.now(UTC)
    for number in range(size):
        raw = raw_mail(f"m{number}", "Notes from today.", sent_at=now)
        account.add(raw, FOLDERS[number % len(FOLDERS)], now, flags="S")
    return account


@contextmanager
def synced_profile(benchmark, server, size):
    account = filled_account(server, size)
    settings = parse_settings({"me": ME, "timezone": "UTC", "sources": [account.entry]})
    with tempfile.TemporaryDirectory() as scratch:
        home = Home(Path(scratch))
        create_profile(home, settings, "profile")
        with open_runtime(home) as runtime:
            secrets_of(runtime.store.binding).set(settings.sources[0].secret_name, PASSWORD)
            print(f"first sync of {size}: {timed_sync(benchmark, runtime):.1f} s")
            known = runtime.store.refs.of(runtime.sources[0].key)
            benchmark.require(f"all {size} messages are read", len(known) == size)
            yield runtime


def timed_sync(benchmark, runtime):
    began = time.perf_counter()
    sync.run(runtime, seconds=3600)
    seconds = time.perf_counter() - began
    benchmark.require("a sync runs to its end", runtime.store.health.all()[0].complete)
    return seconds


def measure(benchmark):
    small_size, large_size = benchmark.size(full=(200, 20_000), tiny=(4, 20))
    small_times = []
    large_times = []
    with (
        running_dovecot() as server,
        synced_profile(benchmark, server, small_size) as small_profile,
        synced_profile(benchmark, server, large_size) as large_profile,
    ):
        for _ in range(benchmark.size(full=30, tiny=2)):
            small_times.append(timed_sync(benchmark, small_profile))
            large_times.append(timed_sync(benchmark, large_profile))
    small = statistics.median(small_times)
    large = statistics.median(large_times)
    what = f"no change, {large * 1000:.1f} ms against {small * 1000:.1f} ms"
    benchmark.target(what, large / small, at_most=1.5)
