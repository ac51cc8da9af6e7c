"""Score the reader on threads that it was not fitted to, or on the files given as arguments."""

import json
import sys
from collections import Counter
from pathlib import Path

from hermes_proactive.adapters.sources.mail.mime import parse_mail
from hermes_proactive.rules import reading
from tests.rules.reading import samples


def open_loops(thread):
    letters = [reading.read(parse_mail(raw), samples.OWNER) for raw in samples.as_bytes(thread)]
    return [loop for loop in reading.fold(letters, samples.OWNER) if loop.open]


def count(threads):
    counts = Counter()
    for thread in threads:
        wanted = {loop["kind"]: loop["due"] for loop in thread["open"]}
        counts.update(threads=1, real=len(wanted))
        for loop in open_loops(thread):
            right, confident = loop.kind in wanted, loop.confidence >= reading.CONFIDENT
            dated = right and wanted[loop.kind] == (loop.due and loop.due.day.isoformat())
            counts.update(
                found=1,
                right=right,
                dated=dated,
                confident=confident,
                confident_right=confident and right,
            )
    return counts


def summary(counts):
    shares = {
        "precision": ("right", "found"),
        "recall": ("right", "real"),
        "deadline right": ("dated", "right"),
        "precision when confident": ("confident_right", "confident"),
    }
    parts = (
        f"{name} {counts[a] / max(counts[b], 1):.2f} ({counts[a]}/{counts[b]})"
        for name, (a, b) in shares.items()
    )
    return f"{counts['threads']} threads: {', '.join(parts)}"


def main():
    for path in map(Path, sys.argv[1:] or [samples.THREADS / "blind.jsonl"]):
        threads = [json.loads(line) for line in path.read_bytes().splitlines()]
        print(f"{path.name}, {summary(count(threads))}")
        for code in sorted({thread["lang"] for thread in threads}):
            print(
                f"  {code}, {summary(count(thread for thread in threads if thread['lang'] == code))}"
            )


if __name__ == "__main__":
    main()
