"""Four generated weeks at 80 mails a day in two accounts, with an owner who never replies in the chat.

Targets: at most three messages on an average day, no growing backlog, and nothing stale.
"""

import sys
from collections import Counter
from datetime import datetime, timedelta

from hermes_proactive.replay.play import staged
from tests.support.office import ACCOUNTS, PEOPLE, office
from tests.support.week import BEFORE, DANA, mail, scenario

START, DAYS = datetime(2027, 3, 1), 28


def main():
    steps = [mail(BEFORE, "everyone", DANA, PEOPLE, "Thanks for a good year.")]
    posts = list(office(START, DAYS, 80))
    for post in posts:
        fields = {"reply_to": post.reply_to, "headers": post.headers, "account": post.account}
        steps.append(
            mail(
                post.at.isoformat(),
                post.name,
                post.sender,
                post.to,
                post.body,
                post.subject,
                **fields,
            )
        )
    with staged(scenario(*steps, me=ACCOUNTS, start="01 00:00", end="28 23:59")) as player:
        stage, backlog = player.stage, []
        for week in range(1, 5):
            while stage.now < stage.scenario.utc(START + timedelta(weeks=week)):
                player.minute()
                stage.now += timedelta(minutes=1)
            reasons = Counter(
                decision.reason for decision in stage.runtime.store.decisions.current().values()
            )
            backlog.append(reasons["digest_full"])
            print(
                f"after week {week}: {reasons.total()} open, {backlog[-1]} carried over from a full digest"
            )
    a_day = len(stage.lines) / DAYS
    print(
        f"{len(steps) - 1} mails; {a_day:.2f} messages a day: {dict(Counter(line.type for line in stage.lines))}"
    )
    answered = {post.reply_to: stage.scenario.utc(post.at) for post in posts if post.reply_to}
    told = [
        (line.at, name)
        for line in stage.lines
        for item in line.items
        for name in stage.step_ids(item)[:1]
    ]
    stale = sum(name in answered and answered[name] < at for at, name in told)
    print(f"{stale} of {len(told)} mentions came after the mail that settled them")
    return int(stale > 0 or a_day > 3 or backlog[-1] > max(backlog[:2]))


if __name__ == "__main__":
    sys.exit(main())
