"""Google's write routes, and a profile on the real clock whose owner types into the real chat."""

import base64
import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy
from os import environ

from hermes_proactive.adapters.profile import secrets_of
from hermes_proactive.adapters.sources.google.login import read_secret, write_secret
from hermes_proactive.app import accounts
from hermes_proactive.app.actions.executor import execute
from hermes_proactive.app.actions.ledger import Ledger
from hermes_proactive.app.messages.compose import compose
from hermes_proactive.app.mode import pin_owner
from hermes_proactive.chat.replies import respond
from hermes_proactive.executor.writers import ProviderWriter
from hermes_proactive.jobs import run_job
from hermes_proactive.model.outbox import Entry, Lane, Message
from hermes_proactive.model.replies import Incoming
from hermes_proactive.model.settings.sources import GoogleSource
from hermes_proactive.model.writes import WriteState
from tests.support.google import EVENTS, GMAIL, WRITE, FakeGoogle, Refusal, route
from tests.support.mail import raw_mail
from tests.support.needs import ROOT
from tests.support.profile import Profile

WRITES = r"messages\.send|drafts\.create|events\.(insert|patch|delete)"
CODE = re.compile(r"\b[A-Z]{2}\d{4}\b")


def parsed(message):
    return message_from_bytes(base64.urlsafe_b64decode(message["raw"]), policy=policy.default)


class WritableGoogle(FakeGoogle):
    def _keep(self, call, message, label):
        """Gmail gives the mail its own id and date."""
        mail, now = parsed(message), datetime.now(UTC)
        mail["Message-ID"], mail["Date"] = f"<{next(self._serial)}@mail.gmail.example>", now
        return {
            "id": call.account.add(mail.as_bytes(), (label,), thread=message["threadId"], at=now)
        }

    @route("POST", GMAIL + "/messages/send", "messages.send", ("gmail.compose",))
    def send(self, call):
        return self._keep(call, call.json, "SENT")

    @route("POST", GMAIL + "/drafts", "drafts.create", ("gmail.compose",))
    def create_draft(self, call):
        return self._keep(call, call.json["message"], "DRAFT")

    @route("POST", EVENTS, "events.insert", ("calendar.events",))
    def insert_event(self, call, calendar):
        fields = call.json
        if not re.fullmatch("[a-v0-9]{5,}", fields["id"]):
            raise Refusal(400, "invalid")
        if fields["id"] in call.account.calendar(calendar).events:
            raise Refusal(409, "duplicate")
        return call.account.put_event(fields["id"], calendar, **fields)

    @route("PATCH", EVENTS + "/([^/]+)", "events.patch", ("calendar.events",))
    def patch_event(self, call, calendar, key):
        self.get_event(call, calendar, key)
        return call.account.put_event(key, calendar, **call.json)

    @route("DELETE", EVENTS + "/([^/]+)", "events.delete", ("calendar.events",))
    def delete_event(self, call, calendar, key):
        if self.get_event(call, calendar, key)["status"] == "cancelled":
            raise Refusal(410, "deleted")
        call.account.cancel_event(key, calendar)


def link_world(world, runtime):
    """Connect myworld's account, with write access."""
    secrets = secrets_of(runtime.store.binding)
    world.login().save(secrets, read_secret(world.address))
    world.login(WRITE).save(secrets, write_secret(world.address))
    entry = {"type": "google", "account": world.address, "calendars": [{"id": world.address}]}
    accounts.link(runtime, GoogleSource(**entry, write_scopes=WRITE, grant="myworld"))


def executor_process(outbox_id, prelude=""):
    start = f"{prelude}\nimport hermes_proactive.executor.__main__"
    variables = {**environ, "PYTHONPATH": str(ROOT / "scripts")}
    return subprocess.Popen([sys.executable, "-c", start, str(outbox_id)], env=variables)


class Owner:
    """The executor runs in this process, unless a test puts `wiring.start_executor` back."""

    def __init__(self, runtime, sent):
        self.runtime, self.sent = runtime, sent
        self.ledger, self.ahead = Ledger(runtime.store), timedelta()
        runtime.clock = lambda: datetime.now(UTC) + self.ahead
        runtime.start_executor = lambda _, outbox_id: self.execute(outbox_id)
        pin_owner(runtime, "telegram", "4242", "4242")

    @classmethod
    @contextmanager
    def at(cls, folder):
        """The owner of a new profile, which has no source yet."""
        quiet = {"start": "00:00", "end": "00:00"}
        profile = Profile(folder, sources=[], actions={"send": True}, quiet_hours=quiet)
        with profile.runtime() as runtime:
            yield cls(runtime, profile.sent)

    def execute(self, outbox_id):
        execute(self.runtime, outbox_id, ProviderWriter(self.runtime))

    def sync(self, minutes_later=0):
        self.ahead += timedelta(minutes=minutes_later)
        run_job(self.runtime, "sync")

    def number(self, kind):
        (item,) = self.runtime.store.items.open(kind)
        return item.number

    def nudge_about(self, kind):
        """What a nudge about the one open item of a kind would say."""
        (item,) = self.runtime.store.items.open(kind)
        return compose(self.runtime, Message(Lane.NUDGE, (Entry(item.id, ()),))).text

    def say(self, text):
        return "\n".join(respond(self.runtime, Incoming(text, "telegram", "4242", "4242")).parts)

    def code(self, text):
        preview = self.say(text)
        assert CODE.search(preview), preview
        return CODE.search(preview)[0]

    def do(self, text):
        return self.say(f"go {self.code(text)}")

    def queue(self, text):
        """Approve it, and start no executor. Returns the outbox id."""
        ids, start = [], self.runtime.start_executor
        self.runtime.start_executor = lambda _, outbox_id: ids.append(outbox_id)
        self.do(text)
        self.runtime.start_executor = start
        return ids[0]

    def approve(self, text):
        """As `queue`, but quicker: the sources are not read again."""
        self.code(text)
        store = self.runtime.store
        with store.transaction():
            (proposal,) = store.proposals.in_state(WriteState.PROPOSED)
            proposal = replace(proposal, approved=self.ledger.digest(proposal.write))
            self.ledger.advance(proposal, WriteState.QUEUED, "owner", self.runtime.clock())
        return proposal.id

    @property
    def state(self):
        return self.runtime.store.proposals.all()[-1].state


class GoogleOwner(Owner):
    def link(self, google):
        self.google, self.account = google, google.account()
        google.link(self.runtime, write=True)

    def mail(
        self, name, body="Could you send me the quote?", *, labels=("INBOX",), hours_ago=2, **fields
    ):
        sent_at = datetime.now(UTC) - timedelta(hours=hours_ago)
        self.account.add(raw_mail(name, body, sent_at=sent_at, **fields), labels)

    @property
    def writes(self):
        return self.google.calls(WRITES)
