"""Four generated weeks at 80 mails a day in two accounts, with an owner who never replies.

Nothing stale may be said. The targets are three messages on an average day at most, and a backlog
that does not grow.
"""

from collections import Counter
from datetime import datetime, timedelta

from hermes_proactive.model.decisions import Reason
from hermes_proactive.replay.play import staged
from tests.support.office import ACCOUNTS, PEOPLE, office
from tests.support.week import BEFORE, DANA, mail, scenario

START = datetime(2027, 3, 1)


def as_step(post):
    return mail(
        post.at.isoformat(),
        post.name,
        post.sender,
        post.to,
        post.body,
        post.subject,
        reply_to=post.reply_to,
        headers=post.headers,
        account=post.account,
    )


def play_week(player, week, tick):
    """Play to the end of a week, and return how many items then wait for room in a digest."""
    stage = player.stage
    end = stage.scenario.utc(START + timedelta(weeks=week))
    while stage.now < end:
        player.minute()
        stage.now += tick
    decisions = stage.runtime.store.decisions.current().values()
    backlog = sum(decision.reason == Reason.DIGEST_FULL for decision in decisions)
    print(f"after week {week}: {len(decisions)} open, {backlog} carried over from a full digest")
    return backlog


def count_mentions(stage, posts):
    """How many mentions there were, and how many came after the mail that settled them."""
    settled_at = {post.reply_to: stage.scenario.utc(post.at) for post in posts if post.reply_to}
    mentions = 0
    stale = 0
    for line in stage.lines:
        for item in line.items:
            for opening in stage.step_ids(item)[:1]:
                mentions += 1
                if opening in settled_at and settled_at[opening] < line.at:
                    stale += 1
    return mentions, stale


def measure(benchmark):
    weeks = benchmark.size(full=4, tiny=1)
    days = 7 * weeks
    tick = timedelta(minutes=benchmark.size(full=1, tiny=30))
    posts = list(office(START, days, mails_a_day=benchmark.size(full=80, tiny=40)))
    steps = [mail(BEFORE, "everyone", DANA, PEOPLE, "Thanks for a good year.")]
    steps.extend(as_step(post) for post in posts)
    with staged(scenario(*steps, me=ACCOUNTS, start="01 00:00", end=f"{days:02} 23:59")) as player:
        backlogs = [play_week(player, week, tick) for week in range(1, weeks + 1)]

    lines = player.stage.lines
    lanes = Counter(str(line.type) for line in lines)
    mentions, stale = count_mentions(player.stage, posts)
    print(f"{len(posts)} mails; messages: {dict(lanes)}")
    print(f"{stale} of {mentions} mentions came after the mail that settled them")
    benchmark.require("something is said", mentions > 0)
    benchmark.require("nothing stale is said", stale == 0)
    benchmark.target("on an average day", len(lines) / days, at_most=3, unit="messages")
    growth = backlogs[-1] - max(backlogs[:2])
    benchmark.target("backlog's growth since the first two weeks", growth, at_most=0, unit="items")
