"""A simulation: four weeks of generated mail and a scripted owner, with learning and without.

Targets: in week four, at most half of week one's unwanted nudges, counting all senders;
and every dated promise said before its deadline.
Run: .venv/bin/python tests/benchmarks/dream.py [SEEDS]
"""

import random
import sys
from collections import Counter
from contextlib import nullcontext
from datetime import datetime, timedelta
from unittest.mock import patch

from hermes_proactive.replay.play import staged
from hermes_proactive.replay.scenario import Scenario, Step

ME = "Dana Weiss <dana@example.com>"
START, WEEKS = datetime(2027, 3, 1), 4
WANTED = ["Priya Nair", "Lena Ortiz", "Omar Haddad", "Mei Chen"]
UNWANTED = {
    "Tom Becker": 0,
    "Carl Voss": 0,
    "Nina Roth": 0,
    "Ivo Marek": 2,
}  # and the week in which each begins
NOTICES, SLIPS, MUTES = (
    0.7,
    0.1,
    0.7,
)  # how often the owner replies, drops a wanted item, and keeps an offer to mute


def address(name):
    return f"{name} <{name.split()[0].lower()}@work.example>"


def mails(rng):
    yield START - timedelta(days=40), ME, [*WANTED, *UNWANTED], "Thanks, it was a pleasure."
    for day in (START + timedelta(days=n) for n in range(7 * WEEKS) if n % 7 < 5):
        active = [name for name, week in UNWANTED.items() if (day - START).days >= 7 * week]
        for name in [name for name in active if rng.random() < 0.5] + [rng.choice(WANTED)]:
            text = f"Could you send me your numbers by {rng.randint(13, 19)}:00 today?"
            yield (
                day + timedelta(hours=9, minutes=rng.randrange(60)),
                address(name),
                ["Dana Weiss"],
                text,
            )
        if day.weekday() < 4:
            yield (
                day + timedelta(hours=11),
                ME,
                [rng.choice(WANTED + active)],
                "I'll send you the plan by tomorrow.",
            )


def scenario(rng):
    steps = []
    for n, (at, sender, names, body) in enumerate(mails(rng)):
        to = [address(name) for name in names] if sender == ME else [ME]
        steps.append(
            {
                "at": at,
                "mail": {
                    "id": f"m{n}",
                    "from": sender,
                    "to": to,
                    "subject": f"Job {n}",
                    "body": body,
                },
            }
        )
    span = {"start": START, "end": START + timedelta(weeks=WEEKS)}
    return Scenario.model_validate(
        {"me": ["dana@example.com"], "timezone": "UTC", "steps": steps, **span}
    )


def reply(item, rng):
    if item.kind == "week" or rng.random() > NOTICES:
        return None
    unwanted = item.person.name in UNWANTED
    if item.kind == "memory":
        return "keep" if unwanted and rng.random() < MUTES else "drop"
    return "done" if item.kind == "promise" or not (unwanted or rng.random() < SLIPS) else "drop"


def simulate(seed, learning):
    """Nudged requests by week and by whether they were wanted, and the promises made and said in time."""
    rng, counts, said, read = random.Random(seed), Counter(), set(), 0
    off = (
        nullcontext()
        if learning
        else patch("hermes_proactive.app.learning.passes.run_pass", return_value=None)
    )
    with off, staged(scenario(rng)) as player:
        stage = player.stage
        while (week := (stage.now.replace(tzinfo=None) - START).days // 7) < WEEKS:
            player.minute()
            lines, read = stage.lines[read:], len(stage.lines)
            for line, item in (
                (one, item) for one in lines if one.type != "answer" for item in one.items
            ):
                if line.type == "nudge" and item.kind == "reply_owed":
                    counts["unwanted" if item.person.name in UNWANTED else "wanted", week] += 1
                    counts["first senders", week] += UNWANTED.get(item.person.name) == 0
                if item.kind == "promise" and line.at.date() == item.due.day and line.at.hour < 17:
                    said.add(item.id)
                if verb := reply(item, rng):
                    player.apply(
                        Step(at=stage.now.replace(tzinfo=None), say=f"{verb} {item.number}")
                    )
            stage.now += timedelta(minutes=5)
        counts["promises"] = sum("I'll" in step.mail.body for step in stage.scenario.steps)
    return counts + Counter(said=len(said))


def main(seeds=3):
    on, off = (
        sum((simulate(seed, learning) for seed in range(seeds)), Counter())
        for learning in (True, False)
    )
    print(f"Simulation, {seeds} owners. Requests in nudges, weeks 1 to {WEEKS}:")
    for name, counts in (("learning", on), ("no learning", off)):
        weeks = "  ".join(
            f"{kind} {[counts[kind, week] for week in range(WEEKS)]}"
            for kind in ("unwanted", "wanted")
        )
        print(f"{name:12} {weeks}  promises said in time {counts['said']} of {counts['promises']}")
    first, last = on["unwanted", 0], on["unwanted", WEEKS - 1]
    same_mail, same_senders = (
        last / off["unwanted", WEEKS - 1],
        on["first senders", WEEKS - 1] / first,
    )
    print(f"Unwanted in week four: {last / first:.2f} x week one (target 0.50)")
    print(
        f"Also: {same_senders:.2f} x from week one's senders, {same_mail:.2f} x the same mail with no learning"
    )
    return int(last / first > 0.5 or on["said"] < on["promises"])


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
