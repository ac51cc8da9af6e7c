"""Time the reader against the standard library's parser, and as mails and threads grow.

For your own mail, run `.venv/bin/python -m tests.benchmarks.reading_speed MBOX`.
"""

import email.policy
import mailbox
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from datetime import timedelta

from hermes_proactive.adapters.sources.mail.mime import parse_mail
from hermes_proactive.rules.reading.reader import read
from tests.rules.reading import samples
from tests.rules.reading.samples import fold
from tests.support.benchmark import run

MAIN_HEADERS = ("from", "to", "cc", "date", "subject", "message-id")
MOST_GROWTH = 20  # for ten times the input: linear work takes 10, and quadratic work 100
TIME_THE_IMPORT = """
import time, hermes_proactive.model.letters
began = time.process_time()
import hermes_proactive.rules.reading.reader, hermes_proactive.rules.loops.tracking
print(time.process_time() - began)
"""


def best_time(repeats, work, *arguments):
    times = []
    for _ in range(repeats):
        began = time.process_time()
        work(*arguments)
        times.append(time.process_time() - began)
    return min(times)


def parse_with_stdlib(raws):
    for raw in raws:
        message = email.message_from_bytes(raw, policy=email.policy.default)
        for name in MAIN_HEADERS:
            message.get(name)
        body = message.get_body(("plain", "html"))
        if body:
            body.get_content()


def read_all(mails):
    return [read(mail, samples.OWNER) for mail in mails]


def raw_mails(benchmark):
    if benchmark.arguments:
        box = mailbox.mbox(benchmark.arguments[0], create=False)
        return [box.get_bytes(key) for key in box.iterkeys()]
    raws = []
    for thread in samples.threads()[: benchmark.size(full=None, tiny=10)]:
        raws.extend(samples.as_bytes(thread))
    return raws


def measure_reading(benchmark):
    repeats = benchmark.size(full=5, tiny=2)
    raws = raw_mails(benchmark)
    mails = [parse_mail(raw) for raw in raws]
    parsing = best_time(repeats, parse_with_stdlib, raws)
    reading = best_time(repeats, read_all, mails)
    what = f"read, {1000 * reading / len(mails):.2f} ms a mail, against parsing"
    benchmark.target(what, reading / parsing, at_most=1)


def measure_import(benchmark):
    """In a fresh interpreter. At the full size, bytecode is cached as in an installation."""
    with tempfile.TemporaryDirectory() as cache:
        options = benchmark.size(full=["-X", f"pycache_prefix={cache}"], tiny=[])
        command = [sys.executable, "-E", *options, "-c", TIME_THE_IMPORT]
        repeats = benchmark.size(full=6, tiny=1)
        seconds = min(float(subprocess.check_output(command)) for _ in range(repeats))
    print(f"import: {1000 * seconds:.0f} ms")


def long_thread(length):
    """Requests and their answers, by turns and an hour apart."""
    request = (samples.TOM, "Could you send the file by Friday?")
    answer = (samples.DANA, "Attached.")
    letters = samples.exchange(request, answer)
    thread = []
    for number in range(length):
        letter = letters[number % len(letters)]
        sent_at = samples.MONDAY + timedelta(hours=number)
        envelope = replace(letter.envelope, message_id=f"<{number}>", sent_at=sent_at)
        thread.append(replace(letter, envelope=envelope))
    return thread


def measure_threads(benchmark):
    length = benchmark.size(full=5000, tiny=100)
    thread = long_thread(length)
    short = best_time(2, fold, thread[: length // 10], samples.OWNER)
    long = best_time(2, fold, thread, samples.OWNER)
    what = f"fold, {1000 * long:.0f} ms for {length:,} letters, against a tenth of them"
    benchmark.target(what, long / short, at_most=MOST_GROWTH)

    unanswered = fold(thread[:-1], samples.OWNER)
    answered = fold(thread, samples.OWNER)
    benchmark.require("the last request opens a loop", any(loop.open for loop in unanswered))
    benchmark.require("its answer closes it", not any(loop.open for loop in answered))


def measure_hostile_mail(benchmark):
    size = benchmark.size(full=1_000_000, tiny=2000)
    results = []
    for name, unit in samples.HOSTILE.items():
        small = best_time(2, read_all, [samples.hostile_mail(unit, size // 10)])
        large = best_time(2, read_all, [samples.hostile_mail(unit, size)])
        results.append((large, large / small, name))
    seconds, growth, name = max(results)
    what = f"slowest hostile mail of {size:,} bytes ({name}), {1000 * seconds:.0f} ms"
    benchmark.target(f"{what}, against a tenth of it", growth, at_most=MOST_GROWTH)


def measure(benchmark):
    measure_reading(benchmark)
    measure_import(benchmark)
    measure_threads(benchmark)
    measure_hostile_mail(benchmark)


if __name__ == "__main__":
    run(measure)
