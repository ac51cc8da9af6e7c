"""A generated working life: bulk mail, chatter, and requests and promises, mostly kept."""

import random
from dataclasses import dataclass, field
from datetime import datetime, timedelta

ACCOUNTS = ("dana@example.com", "dana@home.example")
_GIVEN = ["Priya", "Tom", "Lena", "Ravi", "Ines", "Jonas", "Mara", "Kofi", "Yuki", "Omar"]
PEOPLE = [
    f"{a} {b} <{a}@{b}.example>" for a in _GIVEN for b in ("Becker", "Ortiz", "Menon", "Falk")
]
THINGS = [
    "quote",
    "contract",
    "slides",
    "invoice",
    "figures",
    "photos",
    "report",
    "schedule",
    "minutes",
    "budget",
]
FILLER = [
    "The workshop went well, and the client liked the second concept.",
    "We moved to the third floor last month, which is much quieter.",
    "The numbers for February came out a little higher than planned.",
    "Marketing has finished the brochure, and it went to the printer.",
    "The old template is still in the shared folder, under archive.",
    "It was good to see everyone at the fair.",
]
SIGNATURE = (
    "Best regards,\n{name}\n\n-- \n"
    "{name}\nProjects and planning\nHarbour Street 4, Hamburg\n+49 40 555 0100"
)


@dataclass
class Post:
    at: datetime
    name: str
    sender: str
    to: str
    subject: str
    body: str
    account: str
    reply_to: str | None = None
    headers: dict = field(default_factory=dict)


def _text(chance, sender, core, quoted=None):
    body = f"Hi,\n\n{' '.join(chance.sample(FILLER, chance.randint(0, 4)))} {core}\n\n"
    body += SIGNATURE.format(name=sender.partition(" <")[0])
    if quoted:
        lines = "\n".join(f"> {line}" for line in quoted.body.split("\n"))
        body += f"\n\nOn {quoted.at:%a, %d %b %Y at %H:%M}, {quoted.sender} wrote:\n{lines}"
    return body


def _thread(chance, at, name):
    account, other, thing = chance.choice(ACCOUNTS), chance.choice(PEOPLE), chance.choice(THINGS)
    me, kind, subject = f"Dana Weiss <{account}>", chance.random(), f"The {thing} ({name})"
    if kind < 0.45:
        headers = {"List-Unsubscribe": "<mailto:off@shop.example>", "Precedence": "bulk"}
        body = "Order by tomorrow! Can you afford to wait?\n\n" + "\n\n".join(FILLER * 4)
        return [
            Post(
                at,
                name,
                "Shop <news@shop.example>",
                me,
                "This week's offers",
                body,
                account,
                None,
                headers,
            )
        ]
    if kind < 0.62:
        body = "Your build has finished. Please review the log by Friday."
        return [
            Post(at, name, "Builds <noreply@builds.example>", me, "Build finished", body, account)
        ]
    sender, to = (other, me) if chance.random() < 0.6 else (me, other)
    if kind < 0.88:
        return [
            Post(at, name, sender, to, subject, _text(chance, sender, "Just so you know."), account)
        ]
    day = chance.choice(
        ["", "", " by tomorrow", f" by {at + timedelta(days=chance.randint(2, 5)):%A}"]
    )
    asks = chance.random() < 0.7
    core = f"Could you send me the {thing}{day}?" if asks else f"I'll send you the {thing}{day}."
    first = Post(at, name, sender, to, subject, _text(chance, sender, core), account)
    if chance.random() < 0.15:  # dropped
        return [first]
    sender, to = (to, sender) if asks else (sender, to)
    body, later = (
        _text(chance, sender, f"Here is the {thing}, attached.", first),
        chance.expovariate(1 / 14),
    )
    return [
        first,
        Post(
            at + timedelta(hours=later),
            f"{name}r",
            sender,
            to,
            f"Re: {subject}",
            body,
            account,
            name,
        ),
    ]


def office(start, days, mails_a_day, seed=1):
    """About `mails_a_day` posts for each day from `start`, a thread at a time."""
    chance = random.Random(seed)
    for day in range(days):
        made = 0
        while made < mails_a_day:
            at = start + timedelta(days=day, minutes=chance.randint(8 * 60, 19 * 60))
            posts = _thread(chance, at, f"t{day}x{made}")
            made += len(posts)
            yield from posts
