"""Mail for the reader's tests and benchmarks."""

import json
from datetime import datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime, parseaddr
from pathlib import Path
from zoneinfo import ZoneInfo

from hermes_proactive.model.history import Habits
from hermes_proactive.model.mail import Envelope, Mail
from hermes_proactive.model.people import Address, Owner
from hermes_proactive.rules.loops.tracking import find_loops
from hermes_proactive.rules.reading.reader import read

THREADS = Path(__file__).parents[3] / "data" / "threads"
OWNER = Owner(frozenset({"dana@example.com"}), "Europe/Berlin")
BERLIN = ZoneInfo(OWNER.timezone)
MONDAY = datetime.fromisoformat("2027-03-01T10:00+01:00")
DANA, TOM, LENA = (
    "Dana Weiss <dana@example.com>",
    "Tom Becker <tom@becker.example>",
    "Lena Ortiz <lena@ortiz.example>",
)

# Each is repeated to fill a mail.
HOSTILE = {
    "letters": "a",
    "spaces": " ",
    "lines": "\n",
    "short lines": "To: a\n",
    "dots": ".",
    "questions": "?",
    "digits": "1",
    "slashes": "1/",
    "quotes": '"a ',
    "quoted": "> a\n",
    "dashes": "-",
    "attributions": "On 1 May 2020 at 10:00 a@b.c\n",
    "capitals": "Aa Bb, ",
    "asks": "could you please ",
    "promises": "I'll send it by Friday 3pm, ",
    "dated asks": (
        "Please send it by Friday at 3pm or on 4 March or "
        "tomorrow and I'll pay it by Monday or the 9th. "
    ),
    "courtesies": "if you have any ",
    "french": "je vous le la les en ",
    "korean": "내일까지 보내드리겠습니다 ",
    "chinese": "我明天会发给你请",
    "nested html": "<div>",
    "open tags": "<b><p>a",
    "tables": "<table><tr><td>a ",
}


def address(text):
    name, email = parseaddr(text)
    return Address(email, name)


def mail(body, sender=TOM, to=(DANA,), *, cc=(), subject="Contract", number=0, at=None, **more):
    """Mail `number` of a thread; each comes an hour after the one before."""
    envelope = Envelope(
        f"<{number}@mail.example>",
        at or MONDAY + timedelta(hours=number),
        address(sender),
        tuple(map(address, to)),
        tuple(map(address, cc)),
        subject=subject,
        parents=tuple(f"<{earlier}@mail.example>" for earlier in range(number)),
    )
    return Mail(envelope, body, **more)


def hostile_mail(unit, size):
    body = unit * (size // len(unit))
    return mail("", number=1, html=body) if unit.startswith("<") else mail(body, number=1)


def exchange(*turns):
    """The letters of a thread between Dana and Tom. A turn is (sender, body)."""
    mails = (
        mail(body, by, [TOM if by == DANA else DANA], number=index)
        for index, (by, body) in enumerate(turns)
    )
    return [read(one, OWNER) for one in mails]


def threads(name="*"):
    return [
        json.loads(line)
        for path in sorted(THREADS.glob(f"{name}.jsonl"))
        for line in path.read_bytes().splitlines()
    ]


def as_bytes(thread):
    ids = []
    for row in thread["messages"]:
        message = EmailMessage()
        headers = {
            "From": row["from"],
            "To": ", ".join(row["to"]),
            "Cc": ", ".join(row.get("cc", [])),
        }
        headers |= {
            "Subject": row["subject"],
            "Date": format_datetime(datetime.fromisoformat(row["date"])),
        }
        headers |= {
            "References": " ".join(ids),
            "Message-ID": f"<{thread['id']}.{len(ids)}@mail.example>",
        }
        ids.append(headers["Message-ID"])
        for name, value in (headers | row.get("headers", {})).items():
            if value:
                message[name] = value
        message.set_content(row["body"], subtype="html" if row.get("html") else "plain")
        yield message.as_bytes()


def fold(letters, owner=OWNER):
    """The loops of one thread, between people who have written to each other before."""
    return find_loops(letters, owner, OldAcquaintances())


class OldAcquaintances:
    """A `History` with no other mail."""

    def habits(self, email, before):
        return Habits(sent=1)

    def letters_with(self, email, after):
        return []
