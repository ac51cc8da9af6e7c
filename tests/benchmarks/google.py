"""What Google sources cost, against the loopback fake.

A first read must use most of the quota, download no promotion, and have no request refused. An
idle sync may make one request a source and one token refresh an account.
"""

import math
import tempfile
from datetime import timedelta
from pathlib import Path

from hermes_proactive.adapters.sources.google.gmail import BODY_COST, HEAD_COST
from hermes_proactive.app.stages import sync
from tests.support.google import FakeGoogle
from tests.support.mail import ME, NOW, raw_mail
from tests.support.profile import Profile
from tests.support.virtual_time import virtual_time

ACCOUNTS = (ME, "dana@work.example")
QUOTA = 6000  # units a minute
LABELS = ("INBOX", "INBOX", "INBOX", "CATEGORY_PROMOTIONS")

# What passes on the virtual clock, in seconds, besides the waits for the quota.
CRON_INTERVAL = 300
CRON_LATENESS = 30  # Hermes looks at its jobs once a minute
REQUEST_SECONDS = 0.15
ROUND_SECONDS = 1  # for the gate and the rest, between two slices


def fill(account, mails):
    """Returns what it must cost to read them: all the headers, and the bodies worth reading."""
    units = 0
    for number in range(mails):
        label = LABELS[number % len(LABELS)]
        sent_at = NOW - timedelta(minutes=15 * number)
        raw = raw_mail(f"m{number}", "Noted.", subject=f"Note {number}", sent_at=sent_at)
        account.add(raw, [label])
        units += HEAD_COST
        if label == "INBOX":
            units += BODY_COST
    return units


def first_read(profile, clock):
    """Run the sync job as Hermes's cron would until all is read. Returns the minutes it took."""
    clock.sleep(CRON_LATENESS)
    began = clock.monotonic()
    while True:
        clock.run_sync_job(ROUND_SECONDS)
        with profile.runtime() as runtime:
            if not sync.has_more(runtime):
                return (clock.monotonic() - began) / 60
        clock.sleep(CRON_INTERVAL - clock.monotonic() % CRON_INTERVAL + CRON_LATENESS)


def busiest_minute(spent):
    totals = []
    for start, _ in spent:
        totals.append(sum(units for at, units in spent if start <= at < start + 60))
    return max(totals)


def judge_backfill(benchmark, google, mails, units, minutes):
    downloaded = sum(request.get("format") == "raw" for request in google.log)
    refused = sum(request.status != 200 for request in google.log)
    busiest = busiest_minute(google.account().spent) / QUOTA
    unused = 100 - 100 * units / (minutes * QUOTA)
    print(f"first read: {mails} mails in {minutes:.1f} minutes, {refused} requests refused")
    print(f"first read: {busiest:.2f} of the quota in its busiest minute")
    benchmark.target("first read, quota left unused", unused, at_most=20, unit="%")
    wanted = math.ceil(mails * LABELS.count("INBOX") / len(LABELS))
    benchmark.require("all mail but the promotions is downloaded, once", downloaded == wanted)
    benchmark.require("no request is refused", refused == 0)


def judge_idle(benchmark, requests, sources):
    refreshes = sum(request.name == "token" for request in requests)
    others = len(requests) - refreshes
    print(f"idle sync: {others / sources:.2f} requests a source")
    print(f"idle sync: {refreshes / len(ACCOUNTS):.2f} token refreshes an account")
    benchmark.require("an idle sync makes one request a source", others == sources)
    benchmark.require("an idle sync refreshes each token once", refreshes <= len(ACCOUNTS))


def measure(benchmark):
    mails = benchmark.size(full=2400, tiny=80)
    with tempfile.TemporaryDirectory() as folder, FakeGoogle() as google:
        profile = Profile(Path(folder), sources=[])
        google.quota = QUOTA
        google.page_size = 500
        units = fill(google.account(), mails)
        with virtual_time(profile, google) as clock:

            def take_time(call):
                if not call.batched:
                    clock.sleep(REQUEST_SECONDS)

            google.fail(".*", times=math.inf, action=take_time)
            with profile.runtime() as runtime:
                google.link(runtime)
            judge_backfill(benchmark, google, mails, units, first_read(profile, clock))

            with profile.runtime() as runtime:
                google.link(runtime, ACCOUNTS[1])
                sources = len(runtime.sources)
            profile.run("sync")
            google.log.clear()
            profile.run("sync")
            judge_idle(benchmark, google.log, sources)
