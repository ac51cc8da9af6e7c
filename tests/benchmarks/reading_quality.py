"""Score the reader on threads that it was not fitted to.

The set is small and its result is exact, so all of it is judged at the tiny size too. For other
threads, run `.venv/bin/python -m tests.benchmarks.reading_quality FILE...`.
"""

import json
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from hermes_proactive.adapters.sources.mail.mime import parse_mail
from hermes_proactive.model.loops import CONFIDENT
from hermes_proactive.rules.reading.reader import read
from tests.rules.reading import samples
from tests.rules.reading.samples import fold
from tests.support.benchmark import run


class Share(NamedTuple):
    """One count as a share of another, and the least that it should be."""

    name: str
    part: str
    whole: str
    aim: float

    def value(self, counts):
        return counts[self.part] / max(counts[self.whole], 1)

    def describe(self, counts):
        return f"{self.name} {self.value(counts):.2f} ({counts[self.part]}/{counts[self.whole]})"


SHARES = (
    Share("precision", part="right", whole="found", aim=0.90),
    Share("recall", part="right", whole="real", aim=0.80),
    Share("deadline right", part="dated", whole="right", aim=0.90),
    Share("precision when confident", part="confident and right", whole="confident", aim=0.95),
)


def open_loops(thread):
    """The likeliest open loop of each kind, since the labels have at most one to a kind."""
    letters = [read(parse_mail(raw), samples.OWNER) for raw in samples.as_bytes(thread)]
    loops = sorted(fold(letters, samples.OWNER), key=lambda loop: loop.confidence)
    return {loop.kind: loop for loop in loops if loop.open}.values()


def due_day(loop):
    if loop.due is None:
        return None
    return loop.due.day.isoformat()


def count(thread):
    """Compare the loops that are found in one thread with its labels."""
    labelled = {loop["kind"]: loop["due"] for loop in thread["open"]}
    counts = Counter(threads=1, real=len(labelled))
    for loop in open_loops(thread):
        is_right = loop.kind in labelled
        is_confident = loop.confidence >= CONFIDENT
        counts["found"] += 1
        counts["right"] += is_right
        counts["dated"] += is_right and labelled[loop.kind] == due_day(loop)
        counts["confident"] += is_confident
        counts["confident and right"] += is_confident and is_right
    return counts


def summary(counts):
    shares = ", ".join(share.describe(counts) for share in SHARES)
    return f"{counts['threads']} threads: {shares}"


def score(benchmark, path):
    by_language = {}
    for line in path.read_bytes().splitlines():
        thread = json.loads(line)
        by_language.setdefault(thread["lang"], Counter()).update(count(thread))
    total = sum(by_language.values(), Counter())

    print(f"{path.name}, {summary(total)}")
    for code, counts in sorted(by_language.items()):
        print(f"  {code}, {summary(counts)}")
    for share in SHARES:
        what = f"{path.name}: {share.name} of at least {share.aim:.2f}"
        benchmark.require(what, share.value(total) >= share.aim)


def measure(benchmark):
    for name in benchmark.arguments or [samples.THREADS / "blind.jsonl"]:
        score(benchmark, Path(name))


if __name__ == "__main__":
    run(measure)
