"""Every shelf of the store, declared once. Forgetting and retention follow from this list.

A new kind of record needs no migration: it takes a line here. A stored name never changes.
"""

from datetime import datetime, timedelta
from typing import Any, cast

from hermes_proactive.adapters.store.database import Database
from hermes_proactive.adapters.store.shelf import Declaration, Lifetime, One, PerSource, Privacy
from hermes_proactive.model.clock import ClockLog
from hermes_proactive.model.decisions import Lull, Mode
from hermes_proactive.model.learning import Claim, Habit, Pass, Progress
from hermes_proactive.model.letters import Agreement
from hermes_proactive.model.observations import Health, Rereading
from hermes_proactive.model.people import Person
from hermes_proactive.model.pin import Pin
from hermes_proactive.model.presence import Seen, Span, Summary
from hermes_proactive.model.replies import Change, Said
from hermes_proactive.model.said import SaidBeforeRestore
from hermes_proactive.model.settings import Settings
from hermes_proactive.model.writes import AuditStep

IMPERSONAL = Privacy.IMPERSONAL
OWNER = Privacy.OWNER
PERSONAL = Privacy.PERSONAL
UNTIL_REMOVED = Lifetime.UNTIL_REMOVED
HISTORY = Lifetime.HISTORY


class Shelves(Database):
    """A database with its shelves. One with a singular name holds a single value."""

    # The profile.
    last_good_settings = One("settings", Settings, OWNER, UNTIL_REMOVED)
    stored_mode = One("mode", Mode, OWNER, UNTIL_REMOVED)
    pin = One("pin", Pin, OWNER, UNTIL_REMOVED)
    # The owner's other addresses, as their accounts report them.
    aliases = One("alias", str, OWNER, UNTIL_REMOVED)
    # Which of set-up's messages have been claimed.
    setup_messages = One("setup_message", bool, IMPERSONAL, UNTIL_REMOVED)

    # Sources. Health is found by the source's key.
    health = One("health", Health, OWNER, UNTIL_REMOVED)
    # The name of each file or message that could not be read, with the reason, by its ref.
    unreadable = PerSource("unreadable", str, PERSONAL, UNTIL_REMOVED)
    # How far a better reader has got with each mailbox, by the source's key.
    rereading = One("rereading", Rereading, IMPERSONAL, UNTIL_REMOVED)
    # Up to when those have been mentioned, by the source's key.
    unreadable_told = One("unreadable_told", datetime, IMPERSONAL, UNTIL_REMOVED)
    # A hash of the settings that the threads were last folded under.
    owner_stamp = One("owner_stamp", str, IMPERSONAL, UNTIL_REMOVED)

    # People, by address.
    people = One("person", Person, PERSONAL, UNTIL_REMOVED)
    # When each organisation first wrote, which its deadlines need.
    first_mails = One("first_mail", datetime, IMPERSONAL, UNTIL_REMOVED)
    # Where the dots stood in a Gmail address when it was first seen, by its mailbox.
    gmail_dots = One("gmail_dots", tuple[int, ...], IMPERSONAL, UNTIL_REMOVED)
    # The length and keyed hash of each address and name that must not come back.
    forgotten = One("forgotten", tuple[int, str], IMPERSONAL, UNTIL_REMOVED)

    # The times agreed by mail, by Message-ID. Each is dated at its time.
    agreements = One("agreement", Agreement, PERSONAL, timedelta(days=1))

    # The chat.
    answers = One("answer", Said, PERSONAL, timedelta(days=30))
    # What each of the last few messages changed, the latest last.
    undo_history = One("undo", list[list[Change]], PERSONAL, UNTIL_REMOVED)
    # Whether each call of the language model was of use.
    model_calls = One("model_call", bool, IMPERSONAL, timedelta(days=30))

    # Writes. The head is the last step, which shows whether the trail has been cut short.
    audit_steps = One("audit", AuditStep, IMPERSONAL, UNTIL_REMOVED)
    audit_head = One("audit_head", AuditStep, IMPERSONAL, UNTIL_REMOVED)

    # Learning.
    claims = One("claim", cast("type[Claim]", Claim), PERSONAL, UNTIL_REMOVED)
    habits = One("habit", Habit, PERSONAL, UNTIL_REMOVED)
    # The trust in each kind of item.
    weights = One("weights", dict[str, float], IMPERSONAL, UNTIL_REMOVED)
    dream_progress = One("dreamt", Progress, IMPERSONAL, UNTIL_REMOVED)
    dream_log = One("ledger", Pass, PERSONAL, HISTORY)

    # Presence. Spans are summed into days, and days into months. An app's name can be anything.
    seen = One("seen", Seen, PERSONAL, UNTIL_REMOVED)
    spans = One("span", Span, PERSONAL, UNTIL_REMOVED)
    day_summaries = One("day", Summary, PERSONAL, UNTIL_REMOVED)
    month_summaries = One("month", Summary, PERSONAL, UNTIL_REMOVED)
    # When the owner said good night.
    sleep_mark = One("sleep", datetime, OWNER, UNTIL_REMOVED)
    # Until when each app counts as new, by its name.
    apps_new_until = One("new_until", datetime, OWNER, UNTIL_REMOVED)
    # How far each kind of small talk has got through its wordings.
    wording_turns = One("turn", int, IMPERSONAL, UNTIL_REMOVED)

    # Upkeep.
    said_before_restore = One("said", SaidBeforeRestore, IMPERSONAL, timedelta(days=7))
    clock_log = One("clock", ClockLog, IMPERSONAL, UNTIL_REMOVED)
    lull = One("lull", Lull, IMPERSONAL, UNTIL_REMOVED)
    tidied_at = One("tidied", datetime, IMPERSONAL, UNTIL_REMOVED)

    def prune_shelves(self, now: datetime, history_limit: datetime) -> None:
        """Delete every value that has outlived the lifetime of its shelf."""
        for shelf in DECLARATIONS:
            limit = shelf.expired_before(now, history_limit)
            if limit is not None:
                sql = "DELETE FROM records WHERE shelf GLOB ? AND at < ?"
                self.execute(sql, shelf.pattern, limit)


DECLARATIONS: tuple[Declaration[Any], ...] = tuple(
    value for value in vars(Shelves).values() if isinstance(value, Declaration)
)
