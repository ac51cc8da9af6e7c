"""A simulation: four weeks of generated mail and a scripted owner, with learning and without.

Every dated promise must be said before its deadline. The target is that the last week has at most
half of the first week's unwanted nudges, counting all senders.
"""

import random
from collections import Counter
from datetime import datetime, timedelta
from unittest.mock import patch

from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.outbox import Lane
from hermes_proactive.replay.play import staged
from hermes_proactive.replay.scenario import Scenario, Step

ME = "Dana Weiss <dana@example.com>"
START = datetime(2027, 3, 1)  # a Monday
WANTED = ["Priya Nair", "Lena Ortiz", "Omar Haddad", "Mei Chen"]
# With the week in which each begins to ask.
UNWANTED = {"Tom Becker": 0, "Carl Voss": 0, "Nina Roth": 0, "Ivo Marek": 2}
PROMISE = "I'll send you the plan by tomorrow."
FRIDAY = 4
DEADLINE_HOUR = 17
TICK = timedelta(minutes=5)

ASKS = 0.5  # how often an unwanted sender writes on a working day
REPLIES = 0.7  # how often the owner replies to an item
SLIPS = 0.1  # how often they drop a wanted one
MUTES = 0.7  # how often they keep an offer to mute an unwanted sender


def address(name):
    return f"{name} <{name.split()[0].lower()}@work.example>"


def mails(rng, weeks):
    """The time, the sender, the recipients and the text of each mail."""
    everyone = [address(name) for name in [*WANTED, *UNWANTED]]
    yield START - timedelta(days=40), ME, everyone, "Thanks, it was a pleasure."
    for week in range(weeks):
        unwanted = [name for name, first_week in UNWANTED.items() if week >= first_week]
        for weekday in range(FRIDAY + 1):
            day = START + timedelta(weeks=week, days=weekday)
            askers = [name for name in unwanted if rng.random() < ASKS]
            askers.append(rng.choice(WANTED))
            for name in askers:
                text = f"Could you send me your numbers by {rng.randint(13, 19)}:00 today?"
                yield day + timedelta(hours=9, minutes=rng.randrange(60)), address(name), [ME], text
            if weekday < FRIDAY:
                recipient = address(rng.choice(WANTED + unwanted))
                yield day + timedelta(hours=11), ME, [recipient], PROMISE


def scenario(rng, weeks):
    steps = []
    for number, (at, sender, to, body) in enumerate(mails(rng, weeks)):
        mail = {
            "id": f"m{number}",
            "from": sender,
            "to": to,
            "subject": f"Job {number}",
            "body": body,
        }
        steps.append(Step(at=at, mail=mail))
    end = START + timedelta(weeks=weeks)
    return Scenario(me="dana@example.com", timezone="UTC", start=START, end=end, steps=steps)


def reply(item, rng):
    """The verb with which the scripted owner answers an item, if they do."""
    if item.kind == Kind.WEEK or rng.random() > REPLIES:
        return None
    is_unwanted = item.person.name in UNWANTED
    if item.kind == Kind.MEMORY:
        if is_unwanted and rng.random() < MUTES:
            return "keep"
        return "drop"
    if item.kind == Kind.PROMISE:
        return "done"
    if is_unwanted or rng.random() < SLIPS:
        return "drop"
    return "done"


def count_nudged_request(counts, sender, week):
    if sender not in UNWANTED:
        counts["wanted", week] += 1
        return
    counts["unwanted", week] += 1
    if UNWANTED[sender] == 0:
        counts["first senders", week] += 1


def is_promise_in_time(line, item):
    if item.kind != Kind.PROMISE:
        return False
    return line.at.date() == item.due.day and line.at.hour < DEADLINE_HOUR


def mentions(lines):
    for line in lines:
        if line.type != "answer":
            for item in line.items:
                yield line, item


def simulate(seed, weeks):
    """Count one owner's nudged requests by week, and the promises made and said in time."""
    rng = random.Random(seed)
    counts = Counter()
    said = set()
    read = 0
    with staged(scenario(rng, weeks)) as player:
        stage = player.stage
        start = stage.now
        while stage.now < start + timedelta(weeks=weeks):
            player.minute()
            new_lines = stage.lines[read:]
            read = len(stage.lines)
            for line, item in mentions(new_lines):
                if line.type == Lane.NUDGE and item.kind == Kind.REPLY_OWED:
                    count_nudged_request(counts, item.person.name, (stage.now - start).days // 7)
                if is_promise_in_time(line, item):
                    said.add(item.id)
                verb = reply(item, rng)
                if verb:
                    player.apply(Step(at=stage.now, say=f"{verb} {item.number}"))
            stage.now += TICK
    counts["promises"] = sum(mail.body == PROMISE for mail in stage.scenario.mails)
    counts["said"] = len(said)
    return counts


def simulate_all(title, owners, weeks):
    counts = Counter()
    for seed in range(owners):
        counts += simulate(seed, weeks)
    unwanted = [counts["unwanted", week] for week in range(weeks)]
    wanted = [counts["wanted", week] for week in range(weeks)]
    promises = f"promises said in time {counts['said']} of {counts['promises']}"
    print(f"{title:12} unwanted {unwanted}  wanted {wanted}  {promises}")
    return counts


def measure(benchmark):
    owners = benchmark.size(full=3, tiny=1)
    weeks = benchmark.size(full=4, tiny=1)
    print(f"Simulation, {owners} owners. Requests in nudges, weeks 1 to {weeks}:")
    learning = simulate_all("learning", owners, weeks)
    with patch("hermes_proactive.app.learning.passes.run_pass", return_value=None) as skipped:
        no_learning = simulate_all("no learning", owners, weeks)
    benchmark.require("learning is switched off for the comparison", skipped.called)
    benchmark.require("every promise is said in time", learning["said"] == learning["promises"])

    first_week = learning["unwanted", 0]
    last_week = learning["unwanted", weeks - 1]
    benchmark.target("unwanted, last week against first", last_week / first_week, at_most=0.5)
    same_senders = learning["first senders", weeks - 1] / first_week
    same_mail = last_week / no_learning["unwanted", weeks - 1]
    print(f"from the first week's senders alone: {same_senders:.2f} x")
    print(f"against the same mail with no learning: {same_mail:.2f} x")
