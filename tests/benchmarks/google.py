"""What Google sources cost, against the loopback fake.

An idle sync may make one request a source and one token refresh an account. A first sync must
download no promotion, stay within the quota, and have no request refused.
"""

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

ACCOUNTS = (ME, "dana@work.example")
QUOTA = 6000  # units a minute
LABELS = ("INBOX", "CATEGORY_PROMOTIONS")  # half of the mail each


def fill(account, mails, events):
    for number in range(mails):
        name = f"{account.address[5:9]}{number}"
        raw = raw_mail(name, "For your information.", sent_at=NOW - timedelta(hours=number))
        account.add(raw, [LABELS[number % 2]])
    for number in range(events):
        start = NOW + timedelta(hours=5 * number)
        account.put_event(f"e{number}", start=start, end=start + timedelta(hours=1))


def sync(profile, google):
    """The processor time and the requests of one sync."""
    google.log.clear()
    began = time.process_time()
    profile.run("sync")
    return time.process_time() - began, list(google.log)


def busiest_minute(spent):
    totals = []
    for start, _ in spent:
        totals.append(sum(units for at, units in spent if start <= at < start + 60))
    return max(totals)


def judge_backfill(benchmark, requests, mails, spent):
    downloaded = sum(request.get("format") == "raw" for request in requests) / mails
    refused = sum(request.status != 200 for request in requests)
    quota_used = busiest_minute(spent) / QUOTA
    print(f"backfill: {downloaded:.2f} of the mail downloaded, half being promotions")
    print(f"backfill: {quota_used:.2f} of the quota in its busiest minute")
    print(f"backfill: {refused} requests refused")
    benchmark.require("all mail but the promotions is downloaded", downloaded == 0.5)
    benchmark.require("the backfill stays within the quota", quota_used <= 1)
    benchmark.require("no request is refused", refused == 0)


def judge_idle(benchmark, requests, sources):
    refreshes = sum(request.name == "token" for request in requests)
    others = len(requests) - refreshes
    print(f"idle sync: {others / sources:.2f} requests a source")
    print(f"idle sync: {refreshes / len(ACCOUNTS):.2f} token refreshes an account")
    benchmark.require("an idle sync makes one request a source", others == sources)
    benchmark.require("an idle sync refreshes each token once", refreshes <= len(ACCOUNTS))


def measure(benchmark):
    mails = benchmark.size(full=300, tiny=6)
    events = benchmark.size(full=100, tiny=3)
    waits = []  # the waits for the quota are added up, not sat through
    clock = SimpleNamespace(monotonic=lambda: sum(waits), sleep=waits.append)
    with (
        tempfile.TemporaryDirectory() as folder,
        FakeGoogle() as google,
        patch.object(gmail, "time", clock),
    ):
        google.quota = QUOTA
        google.clock = clock.monotonic
        profile = Profile(Path(folder), sources=[])
        with profile.runtime() as runtime:
            for address in ACCOUNTS:
                fill(google.account(address), mails, events)
                google.link(runtime, address)
            sources = len(runtime.sources)
        backfill_seconds, backfill = sync(profile, google)
        idle_seconds, idle = sync(profile, google)
    judge_backfill(benchmark, backfill, mails * len(ACCOUNTS), google.account().spent)
    judge_idle(benchmark, idle, sources)
    print(f"idle sync: {idle_seconds / backfill_seconds:.3f} of the backfill's processor time")
