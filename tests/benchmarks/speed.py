"""`scan` against the standard library, and how sync and the gate grow with the mailbox.

All times are processor time, on generated mail.
"""

import mailbox
import multiprocessing
import resource
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from email import message_from_binary_file, policy
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hermes_proactive.adapters import short_process
from hermes_proactive.adapters.profile import create_profile
from hermes_proactive.app.scan import scan
from hermes_proactive.app.stages import gate, sync
from hermes_proactive.app.world.sources import stale_sources
from hermes_proactive.jobs import run_job
from hermes_proactive.model.home import Home
from hermes_proactive.model.settings.parsing import parse_settings
from hermes_proactive.wiring import open_runtime
from tests.support.mail import mbox, raw_mail
from tests.support.office import ACCOUNTS, office

A_DAY = 25  # so that a larger mailbox is a longer history, and what is open now stays the same
TODAY = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
SETTINGS = {"me": ACCOUNTS, "timezone": "UTC"}
MAIN_HEADERS = ("From", "To", "Cc", "Subject", "Date", "Message-ID", "In-Reply-To", "References")
MOST_SYNCS = 100  # for one mailbox, after which its first sync counts as stuck


class Mailbox(NamedTuple):
    path: Path
    size: int  # what was asked for
    mails: int  # what it holds, which is a little more

    @property
    def home(self):
        return Home(self.path.with_suffix(""))


class FirstSync(NamedTuple):
    seconds: float
    megabytes: float
    mails: int


def as_raw_mail(post, prefix):
    parent = None
    if post.reply_to:
        parent = prefix + post.reply_to
    return raw_mail(
        prefix + post.name,
        post.body,
        sent_at=post.at,
        reply_to=parent,
        sender=post.sender,
        to=post.to,
        subject=post.subject,
        headers=post.headers,
    )


def write_mailbox(folder, size, recent_size):
    """A history that ends a week ago. Its last `recent_size` mails are the same at any size."""
    days = size // A_DAY
    recent_days = recent_size // A_DAY
    end = TODAY - timedelta(weeks=1)
    periods = {
        "old": office(end - timedelta(days=days), days - recent_days, A_DAY, seed=2),
        "new": office(end - timedelta(days=recent_days), recent_days, A_DAY),
    }
    path = folder / f"{size}.mbox"
    mails = 0
    with path.open("wb") as file:
        for prefix, posts in periods.items():
            for post in posts:
                file.write(mbox(as_raw_mail(post, prefix)))
                mails += 1
    return Mailbox(path, size, mails)


def timed(work, *arguments):
    """The processor time of a call, and its result."""
    began = time.process_time()
    result = work(*arguments)
    return time.process_time() - began, result


def parse_with_stdlib(path):
    for message in mailbox.mbox(path, partial(message_from_binary_file, policy=policy.default)):
        for name in MAIN_HEADERS:
            message.get(name)
        message.get_body(("plain", "html")).get_content()


def measure_scan(benchmark, box):
    short_process.prepare()  # as the command does; both sides gain by it
    ratios = []
    for _ in range(benchmark.size(full=3, tiny=1)):
        scanning, scanned = timed(scan, [box.path], parse_settings(SETTINGS), TODAY)
        parsing, _ = timed(parse_with_stdlib, box.path)
        ratios.append(scanning / parsing)
    benchmark.require("scan reads every mail", scanned.mails == box.mails)
    benchmark.require("scan finds something open", scanned.items)
    ratio = statistics.median(ratios)
    benchmark.target(f"scan of {box.size:,}, against parsing", ratio, at_most=1)


def peak_megabytes():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    if sys.platform == "darwin":
        return peak / 1e6
    return peak / 1e3


def first_sync(box):
    """Make a profile for a mailbox, and sync until all of it is read."""
    source = {"type": "mail", "path": str(box.path)}
    create_profile(box.home, parse_settings(SETTINGS | {"sources": [source]}), "file")
    total = 0
    with open_runtime(box.home) as runtime:
        for _ in range(MOST_SYNCS):
            seconds, _ = timed(run_job, runtime, "sync")
            total += seconds
            if not stale_sources(runtime.store, runtime.sources, runtime.settings, runtime.clock()):
                break
        megabytes = peak_megabytes()
        mails = len(runtime.store.refs.of(runtime.sources[0].key))
    return FirstSync(total, megabytes, mails)


def first_sync_alone(benchmark, box):
    """Run the first sync in a process of its own, so that the peak memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        result = pool.submit(first_sync, box).result()
    benchmark.require(f"the first sync of {box.size:,} reads them all", result.mails == box.mails)
    return result


def measure_growth(benchmark, name, job, small_box, large_box):
    """Time a job on two synced profiles, by turns."""
    small_times = []
    large_times = []
    with open_runtime(small_box.home) as small, open_runtime(large_box.home) as large:
        for _ in range(benchmark.size(full=41, tiny=2)):
            small_times.append(timed(job, small)[0])
            large_times.append(timed(job, large)[0])
    seconds = statistics.median(large_times)
    what = f"{name} with {large_box.size:,} stored ({seconds * 1000:.1f} ms)"
    ratio = seconds / statistics.median(small_times)
    benchmark.target(f"{what}, against {small_box.size:,}", ratio, at_most=1.5)


def measure(benchmark):
    sizes = benchmark.size(full=(1000, 10_000, 100_000), tiny=(100, 150, 200))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        small, medium, large = (write_mailbox(folder, size, min(sizes)) for size in sizes)

        first_sync_alone(benchmark, small)
        medium_sync = first_sync_alone(benchmark, medium)
        large_sync = first_sync_alone(benchmark, large)
        what = f"first sync of {large.size:,} ({large_sync.seconds:.0f} s), against {medium.size:,}"
        benchmark.target(what, large_sync.seconds / medium_sync.seconds, at_most=12)
        benchmark.target("its peak memory", large_sync.megabytes, at_most=200, unit="MB")

        measure_growth(benchmark, "gate pass", gate.run, small, large)
        measure_growth(benchmark, "no-change sync", sync.run, small, large)
        measure_scan(benchmark, medium)  # last, since a child's peak memory starts at its parent's
