"""Replay labelled real mailboxes, and score what their owners would have been told.

    .venv/bin/python -m tests.benchmarks.real_mail FOLDER [LEFT_OUT]

With LEFT_OUT, a folder that the training wrote, it scores each training mailbox under the weights
that the others gave. With no folder it scores one invented mailbox, which only checks the scorer.

A mention is one item in one digest or nudge. It is wanted if a labelling has a loop in that thread,
owed by the same side, that is open at that moment. A loop is dropped if every labelling has it as
left open, and one says that it matters. It is caught if a wanted mention named it.
"""

from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from hermes_proactive.replay.play import staged
from hermes_proactive.replay.scenario import Scenario
from hermes_proactive.rules import linear
from tests.support import real_mail
from tests.support.benchmark import run

INVENTED = Path(__file__).parents[2] / "data" / "mailboxes"
WANTED = 0.75
CAUGHT = 0.78
WANTED_LEFT_OUT = 0.70
CAUGHT_LEFT_OUT = 0.65
INTERRUPTIONS_WANTED = 0.9


class Mention(NamedTuple):
    at: datetime
    interrupts: bool
    owner_owes: bool
    mails: frozenset


def mentions_in(mailbox):
    with staged(Scenario.model_validate(mailbox.scenario())) as player:
        player.play()
        lines = [player.stage.as_json(line) for line in player.stage.lines]
    for line in lines:
        if line["type"] not in ("digest", "nudge", "urgent"):
            continue
        at = datetime.fromisoformat(line["at"]).replace(tzinfo=None)
        for item in line["items"]:
            if item["about"] and item["kind"] not in ("memory", "week"):
                interrupts = line["type"] != "digest"
                yield Mention(at, interrupts, item["kind"] != "waiting", frozenset(item["about"]))


def open_near(mailbox, mention, labelling):
    """The loops of one labelling that a mention may be about."""
    threads = set(map(mailbox.thread_of, mention.mails))
    return [
        label
        for label in labelling
        if label.owner_owes == mention.owner_owes
        and label.threads & threads
        and label.is_open_at(mention.at)
    ]


def is_dropped(mailbox, label):
    twins = [label]
    for labelling in mailbox.labellings[1:]:
        alike = [one for one in labelling if one.owner_owes == label.owner_owes]
        found = [one for one in alike if one.mails & label.mails and one.was_left]
        if not found:
            return False
        twins += found
    return label.was_left and any(twin.matters for twin in twins)


def is_caught(mailbox, label, mentions):
    for mention in mentions:
        rivals = open_near(mailbox, mention, mailbox.labellings[0])
        if label in rivals and (len(rivals) == 1 or label.mails & mention.mails):
            return True
    return False


def count(mailbox):
    mentions = list(mentions_in(mailbox))
    counts = Counter()
    for mention in mentions:
        is_wanted = any(open_near(mailbox, mention, one) for one in mailbox.labellings)
        counts.update(mentions=1, wanted=is_wanted)
        if mention.interrupts:
            counts.update(interruptions=1, wanted_interruptions=is_wanted)
    for label in mailbox.labellings[0]:
        if is_dropped(mailbox, label):
            counts.update(dropped=1, caught=is_caught(mailbox, label, mentions))
    return counts


def shares(counts):
    """Each figure by its name, as a part and a whole."""
    return {
        "wanted": (counts["wanted"], counts["mentions"]),
        "interruptions wanted": (counts["wanted_interruptions"], counts["interruptions"]),
        "caught": (counts["caught"], counts["dropped"]),
    }


def summary(counts):
    return ", ".join(
        f"{name} {part / max(whole, 1):.2f} ({part:d}/{whole:d})"
        for name, (part, whole) in shares(counts).items()
    )


def measure(benchmark):
    folder, *left_out = map(Path, benchmark.arguments or [INVENTED])
    mailboxes = real_mail.scored_mailboxes(folder)
    aims = {"wanted": WANTED, "interruptions wanted": INTERRUPTIONS_WANTED, "caught": CAUGHT}
    if left_out:
        mailboxes = real_mail.training_mailboxes(folder)
        aims = {"wanted": WANTED_LEFT_OUT, "caught": CAUGHT_LEFT_OUT}

    total = Counter()
    for mailbox in mailboxes:
        if left_out:
            linear.WEIGHTS = left_out[0] / mailbox.name
            linear.read_weights.cache_clear()
        counts = count(mailbox)
        print(f"{mailbox.name}: {summary(counts)}", flush=True)
        total += counts
    print(f"all: {summary(total)}")
    for name, aim in aims.items():
        part, whole = shares(total)[name]
        benchmark.require(f"{name} of at least {aim}", whole > 0 and part >= aim * whole)


if __name__ == "__main__":
    run(measure)
