"""Google's writer keeps the contract, on the fake."""

from datetime import UTC, datetime
from email import message_from_bytes, policy

import pytest

from tests.support.mail import ME
from tests.support.writer_contract import CalendarContract, DraftContract, ReplyContract
from tests.support.writes import WRITES, WritableGoogle


class GoogleAccount:
    def __init__(self, google):
        self.google, self.account = google, google.account()

    def link(self, runtime):
        self.google.link(runtime, write=True)

    def refuse(self):
        self.google.fail(WRITES, 403)

    def on_write(self, action):
        self.google.fail(WRITES, action=lambda _: action())

    def writes(self):
        return len(self.google.calls(WRITES))

    def receive(self, raw):
        self.account.add(raw, ("INBOX",), at=datetime.now(UTC))

    def _labelled(self, label):
        raws = [one["raw"] for one in self.account.messages.values() if label in one["labelIds"]]
        return [message_from_bytes(raw, policy=policy.default) for raw in raws]

    def sent(self):
        return self._labelled("SENT")

    delivered = sent

    def drafts(self):
        return self._labelled("DRAFT")

    def invite(self, start, end):
        tom = {"email": "tom@example.org"}
        guests = [{"email": ME, "self": True, "responseStatus": "needsAction"}, tom]
        fields = {"summary": "Talk", "organizer": tom, "attendees": guests}
        self.account.put_event("talk", start=start, end=end, **fields)

    def retitle(self, title):
        self.account.put_event("talk", summary=title)

    def answer(self):
        return self.account.calendar().events["talk"]["attendees"][0]["responseStatus"]

    def events(self):
        return [
            (event["summary"], datetime.fromisoformat(event["start"]["dateTime"]))
            for event in self.account.calendar().events.values()
            if event["status"] != "cancelled"
        ]


@pytest.fixture
def provider():
    with WritableGoogle() as google:
        yield GoogleAccount(google)


class TestReplies(ReplyContract):
    pass


class TestDrafts(DraftContract):
    pass


class TestCalendar(CalendarContract):
    pass
