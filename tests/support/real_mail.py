"""Labelled real mailboxes, for training the judgement and for measuring it.

The folder holds `NAME.jsonl` and `train/NAME.jsonl` (a line about the owner, then a line for each
mail) and `labels/NAME.*.jsonl` (a line for each loop, and a file for each labelling). None of it
is in this repository.
"""

import json
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from hermes_proactive.model.mail import Envelope, Mail
from hermes_proactive.model.people import Owner
from hermes_proactive.replay.mailbox import address

STEP_FIELDS = ("id", "from", "to", "cc", "subject", "body", "reply_to", "attachments")
AFTERMATH = timedelta(days=8)  # replayed after the last mail, so that its loops get their turn


def read_rows(path):
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]


def working_days_later(moment, days):
    while days:
        moment += timedelta(days=1)
        if moment.weekday() < 5:
            days -= 1
    return moment


@dataclass(frozen=True)
class Label:
    """One labelled loop. Its times are local and naive."""

    owner_owes: bool
    opener: str
    mails: frozenset  # the opener, and those that repeat it
    threads: frozenset
    sentence: str  # its first words, in the training mailboxes only
    opens: datetime
    ends: datetime
    due: date | None
    matters: bool  # the owner would be glad of a reminder

    def is_open_at(self, moment):
        return self.opens <= moment < self.ends

    @property
    def was_left(self):
        """Whether it stayed open until noon of its due day or, undated, for five working days."""
        if self.due is None:
            return self.ends > working_days_later(self.opens, 5)
        noon = datetime.combine(self.due, time(12))
        return self.ends > max(noon, self.opens + timedelta(hours=3))


class Mailbox:
    def __init__(self, path, labels_folder):
        self.name = path.stem
        about_owner, *rows = read_rows(path)
        self.owner = Owner(frozenset(about_owner["me"]), about_owner["timezone"])
        self.zone = ZoneInfo(self.owner.timezone)
        self.rows = {row["id"]: row for row in rows}
        self.lineage = {}  # each mail's ancestors and itself, oldest first
        for row in rows:
            self.lineage[row["id"]] = (*self.lineage.get(row["reply_to"], ()), row["id"])
        paths = sorted(labels_folder.glob(f"{self.name}.*.jsonl"))
        self.labellings = [[self._label(row) for row in read_rows(path)] for path in paths]

    def sent_at(self, mail_id):
        return datetime.fromisoformat(self.rows[mail_id]["at"])

    def thread_of(self, mail_id):
        return self.lineage[mail_id][0]

    def _label(self, row):
        mails = frozenset([row["opened"], *(row.get("also") or [])])
        ends = datetime.max
        if row["closed"]:
            ends = self.sent_at(row["closed"])
        elif row["moot"]:
            ends = datetime.combine(date.fromisoformat(row["moot"]), time.max)
        return Label(
            owner_owes=row["kind"] != "waiting",
            opener=row["opened"],
            mails=mails,
            threads=frozenset(map(self.thread_of, mails)),
            sentence=row.get("sentence") or "",
            opens=self.sent_at(row["opened"]),
            ends=ends,
            due=row["due"] and date.fromisoformat(row["due"]),
            matters=row["worth"] == 2,
        )

    def labels_on(self, mail_id, *, owner_owes):
        """The loops of one side that a mail opens or repeats, in every labelling."""
        labels = [label for labelling in self.labellings for label in labelling]
        return [one for one in labels if one.owner_owes == owner_owes and mail_id in one.mails]

    def mails(self):
        for row in self.rows.values():
            envelope = Envelope(
                message_id=row["id"],
                sent_at=self.sent_at(row["id"]).replace(tzinfo=self.zone),
                sender=address(row["from"]),
                to=tuple(map(address, row["to"])),
                cc=tuple(map(address, row["cc"])),
                subject=row["subject"],
                parents=self.lineage[row["id"]][:-1],
            )
            yield Mail(envelope, row["body"], attachments=tuple(row["attachments"]))

    def scenario(self):
        """The mailbox as a file for `replay`."""
        steps = [
            {"at": row["at"], "mail": {field: row[field] for field in STEP_FIELDS}}
            for row in self.rows.values()
        ]
        return {
            "me": sorted(self.owner.addresses),
            "timezone": self.owner.timezone,
            "start": steps[0]["at"][:10] + "T00:00",
            "end": (datetime.fromisoformat(steps[-1]["at"]) + AFTERMATH).isoformat(),
            "steps": steps,
        }


def scored_mailboxes(folder):
    return [Mailbox(path, folder / "labels") for path in sorted(folder.glob("*.jsonl"))]


def training_mailboxes(folder):
    return [Mailbox(path, folder / "labels") for path in sorted(folder.glob("train/*.jsonl"))]
