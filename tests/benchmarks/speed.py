"""`scan` against the standard library, and how sync and the gate grow with the mailbox. CPU time, on generated mail.

Targets: scan within 1.5 times parsing; a first sync of 100,000 within 12 times that of 10,000 and under 200 MB;
a gate pass and a no-change sync with 100,000 stored within 1.5 times those with 1,000.
"""

import mailbox
import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from email import message_from_binary_file, policy
from pathlib import Path

from hermes_proactive.adapters.config_file import parse_settings
from hermes_proactive.adapters.profile import create_profile
from hermes_proactive.app.scan import scan
from hermes_proactive.app.stages import gate, sync
from hermes_proactive.app.world.sources import stale_sources
from hermes_proactive.jobs import run_job
from hermes_proactive.model.home import Home
from hermes_proactive.wiring import open_runtime
from tests.support.mail import mbox, raw_mail
from tests.support.office import ACCOUNTS, office

A_DAY = 25  # so that a larger mailbox is a longer history, and what is open now stays the same
TODAY = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
SETTINGS = {"me": ACCOUNTS, "timezone": "UTC"}


def write_mbox(path, count):
    recent, days = 1000 // A_DAY, count // A_DAY
    older = office(TODAY - timedelta(days=days + 7), days - recent, A_DAY, seed=2)
    with path.open("wb") as file:
        for prefix, posts in (
            ("old", older),
            ("new", office(TODAY - timedelta(days=recent + 7), recent, A_DAY)),
        ):
            for post in posts:
                fields = {
                    "sender": post.sender,
                    "to": post.to,
                    "subject": post.subject,
                    "headers": post.headers,
                }
                parent = post.reply_to and prefix + post.reply_to
                file.write(
                    mbox(
                        raw_mail(
                            prefix + post.name,
                            post.body,
                            sent_at=post.at,
                            reply_to=parent,
                            **fields,
                        )
                    )
                )
    return path


def cpu(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def parse_only(path):
    for message in mailbox.mbox(
        path, lambda file: message_from_binary_file(file, policy=policy.default)
    ):
        for name in (
            "From",
            "To",
            "Cc",
            "Subject",
            "Date",
            "Message-ID",
            "In-Reply-To",
            "References",
        ):
            message[name]
        message.get_body(("plain", "html")).get_content()


def first_sync(folder, path):
    """In a process of its own, for the peak memory. Returns seconds and megabytes."""
    create_profile(
        Home(folder),
        parse_settings(SETTINGS | {"sources": [{"type": "mail", "path": str(path)}]}),
        "file",
    )
    seconds = 0
    with open_runtime(Home(folder)) as runtime:
        while stale_sources(runtime.store, runtime.sources, runtime.settings, runtime.clock()):
            seconds += cpu(lambda: run_job(runtime, "sync"))
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )


def main():
    results = []

    def show(what, value, target, unit="x"):
        print(f"{what:58}{value:7.2f} {unit:3}(target {target})", flush=True)
        results.append(value <= target)

    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        folder, first, runtimes = Path(scratch).resolve(), {}, {}
        boxes = {
            count: write_mbox(folder / f"{count}.mbox", count) for count in (1000, 10_000, 100_000)
        }
        ours = cpu(lambda: scan([boxes[10_000]], parse_settings(SETTINGS), TODAY))
        show("scan of 10,000, against parsing", ours / cpu(lambda: parse_only(boxes[10_000])), 1.5)
        for count, path in boxes.items():
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                first[count] = pool.submit(first_sync, folder / str(count), path).result()
            runtimes[count] = stack.enter_context(open_runtime(Home(folder / str(count))))
        show(
            f"first sync of 100,000 ({first[100_000][0]:.0f} s), against 10,000",
            first[100_000][0] / first[10_000][0],
            12,
        )
        show("its peak memory", first[100_000][1], 200, "MB")
        for name, job in (("gate pass", gate.run), ("no-change sync", sync.run)):
            rounds = [
                [cpu(lambda n=n, job=job: job(runtimes[n])) for n in (1000, 100_000)]
                for _ in range(41)
            ]
            small, large = (sorted(times)[20] for times in zip(*rounds, strict=True))
            show(
                f"{name} with 100,000 stored ({large * 1000:.1f} ms), against 1,000",
                large / small,
                1.5,
            )
    return int(not all(results))


if __name__ == "__main__":
    from tests.benchmarks import speed  # a child process must be able to import `first_sync`

    sys.exit(speed.main())
