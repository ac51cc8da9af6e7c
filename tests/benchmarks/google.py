"""What Google sources cost against the loopback fake. Run: python3 tests/benchmarks google"""

import os
import tempfile
import time
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from hermes_proactive.adapters.sources.google import gmail
from tests.support.google import FakeGoogle
from tests.support.mail import ME, NOW, raw_mail
from tests.support.profile import Profile

ACCOUNTS, MAILS, EVENTS = (ME, "dana@work.example"), 300, 100


def fill(account):
    for n in range(MAILS):
        raw = raw_mail(
            f"{account.address[5:9]}{n}", "For your information.", sent_at=NOW - timedelta(hours=n)
        )
        account.add(raw, ["CATEGORY_PROMOTIONS" if n % 2 else "INBOX"])
    for n in range(EVENTS):
        account.put_event(
            f"e{n}", start=NOW + timedelta(hours=5 * n), end=NOW + timedelta(hours=5 * n + 1)
        )


def measure(folder):
    waits = []  # the waits for the quota are added up, not sat through
    clock = SimpleNamespace(monotonic=lambda: sum(waits), sleep=waits.append)
    with FakeGoogle() as google, patch.object(gmail, "time", clock):
        google.quota, google.clock, profile = 6000, clock.monotonic, Profile(folder, sources=[])
        with profile.runtime() as runtime:
            for address in ACCOUNTS:
                fill(google.account(address))
                google.link(runtime, address)
            sources = len(runtime.sources)
        costs = []
        for _ in range(2):
            google.log.clear()
            began = time.process_time()
            profile.run("sync")
            costs.append((time.process_time() - began, list(google.log)))
    (backfill_cpu, backfill), (idle_cpu, idle) = costs
    spent = google.account().spent
    peak = max(sum(units for at, units in spent if start <= at < start + 60) for start, _ in spent)
    bodies, tokens = (
        sum(c.get("format") == "raw" for c in backfill),
        sum(c.name == "token" for c in idle),
    )
    print(f"idle sync: {(len(idle) - tokens) / sources:.2f} requests a source")
    print(f"idle sync: {tokens / len(ACCOUNTS):.2f} token refreshes an account")
    print(f"idle sync: {idle_cpu / backfill_cpu:.3f} of the backfill's CPU time")
    print(
        f"backfill: {bodies / (MAILS * len(ACCOUNTS)):.2f} of the mail downloaded, half being promotions"
    )
    print(f"backfill: {peak / google.quota:.2f} of the quota in its busiest minute")
    print(f"backfill: {sum(call.status != 200 for call in backfill)} requests refused")


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.dict(os.environ, HOME=folder, HERMES_HOME=f"{folder}/hermes"),
    ):
        measure(Path(folder))


if __name__ == "__main__":
    main()
