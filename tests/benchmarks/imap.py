"""A no-change IMAP sync of 20,000 messages against one of 200, on a real Dovecot. Target: within 1.5 times.

Run: python3 tests/benchmarks imap
"""

import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path

from hermes_proactive.adapters.config_file import parse_settings
from hermes_proactive.adapters.profile import create_profile, secrets_of
from hermes_proactive.app.stages import sync
from hermes_proactive.model.home import Home
from hermes_proactive.wiring import open_runtime
from tests.support.dovecot import PASSWORD, running_dovecot
from tests.support.mail import ME, raw_mail

SIZES, ROUNDS, TARGET = (200, 20_000), 30, 1.5


def synced_profile(server, size, stack):
    account, now = server.account(), datetime.now(UTC)
    for number in range(size):
        folder = ("INBOX", "INBOX", "Archive", "Sent")[number % 4]
        account.add(
            raw_mail(f"m{number}", "Notes from today.", sent_at=now), folder, now, flags="S"
        )
    scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    home, settings = (
        Home(scratch),
        parse_settings({"me": ME, "timezone": "UTC", "sources": [account.entry]}),
    )
    create_profile(home, settings, "file", scratch / "keys")
    runtime = stack.enter_context(open_runtime(home))
    secrets_of(runtime.store.binding).set(settings.sources[0].secret_name, PASSWORD)
    print(f"first sync of {size}: {seconds(runtime):.1f} s")
    assert len(runtime.store.refs.of(runtime.sources[0].key)) == size
    return runtime


def seconds(runtime):
    start = time.perf_counter()
    sync.run(runtime, seconds=3600)
    elapsed = time.perf_counter() - start
    assert runtime.store.health.all()[0].complete
    return elapsed


def main():
    with running_dovecot() as server, ExitStack() as stack:
        runtimes = [synced_profile(server, size, stack) for size in SIZES]
        rounds = [[seconds(runtime) for runtime in runtimes] for _ in range(ROUNDS)]
    small, large = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"no change: {small * 1000:.1f} ms and {large * 1000:.1f} ms, {large / small:.2f} x")
    return int(large > TARGET * small)


if __name__ == "__main__":
    sys.exit(main())
