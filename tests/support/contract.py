"""What every mail source must do.

A test class inherits `MailSourceContract` and supplies a `driver` fixture.
"""

import json
from datetime import timedelta
from typing import Protocol

import pytest

from hermes_proactive.model.errors import SourceProblem
from hermes_proactive.model.sources import Pull
from tests.support.mail import NOW, message_id, raw_mail


class Driver(Protocol):
    """Changes a mailbox from outside, as the owner's mail program would. It starts empty."""

    def source(self):
        """A new `Source` for the mailbox, as each run of `sync` makes one."""

    def add(self, raw):
        """Deliver a mail, and return whatever `delete` and `trash` need to find it."""

    def add_draft(self, raw): ...

    def delete(self, handle): ...

    def trash(self, handle): ...

    def break_source(self): ...

    def mend_source(self): ...


class Mirror:
    """Keeps what a source gives as `sync` does: each batch together with its cursor."""

    def __init__(self, make_source, now=NOW):
        self.make_source, self.now = make_source, now
        self.cursor, self.mails, self.events, self.unreadable, self.skipped = {}, {}, {}, {}, set()
        self.arrived = []  # Message-IDs, repeats included
        self.asked_known = 0

    def known(self):
        self.asked_known += 1
        return {*self.mails, *self.events, *self.unreadable, *self.skipped}

    def sync(self, stop_after=None):
        """Returns the batches that were committed."""
        batches = []
        for batch in self.make_source().pull(Pull(self.cursor, self.now, self.known)):
            self._commit(batch)
            batches.append(batch)
            if len(batches) == stop_after:
                break
        return batches

    def _commit(self, batch):
        self.cursor = json.loads(json.dumps(batch.cursor))
        for ref in (*batch.gone, *batch.events, *(arrival.ref for arrival in batch.mails)):
            for kept in (self.mails, self.events, self.unreadable):
                kept.pop(ref, None)
            self.skipped.discard(ref)
        self.mails |= {arrival.ref: arrival.mail for arrival in batch.mails}
        self.events |= batch.events
        self.unreadable |= {item.ref: item for item in batch.unreadable}
        self.skipped |= set(batch.skipped)
        self.arrived += [arrival.mail.envelope.message_id for arrival in batch.mails]

    def names(self, draft=False):
        """The names, as given to `raw_mail`, of the mails held."""
        ids = (mail.envelope.message_id for mail in self.mails.values() if mail.draft == draft)
        return sorted(found[1:].partition("@")[0] for found in ids)


class MailSourceContract:
    many = 450  # enough mails for more than one batch
    now = NOW
    reads_drafts = True  # a source may leave drafts out instead of marking them

    @pytest.fixture
    def mirror(self, driver):
        return Mirror(driver.source, self.now)

    def add_at(self, driver, name, moment):
        """Deliver a mail that was received at another time than now."""
        return driver.add(raw_mail(name, sent_at=moment))

    def test_a_mail_arrives_whole(self, driver, mirror):
        driver.add(raw_mail("a", "Peux-tu répondre ?\nFrom here on, 감사합니다", subject="Café"))
        mirror.sync()
        (mail,) = mirror.mails.values()
        assert (mail.envelope.message_id, mail.envelope.subject) == (message_id("a"), "Café")
        assert (mail.envelope.sender.email, mail.envelope.sent_at) == ("priya@example.org", NOW)
        assert mail.text.strip() == "Peux-tu répondre ?\nFrom here on, 감사합니다"
        assert not mail.draft

    def test_the_key_is_stable_and_nothing_clear_is_personal(self, driver, mirror):
        driver.add(raw_mail("canary"))
        mirror.sync()
        source = driver.source()
        assert (source.key, source.medium) == (driver.source().key, "mail")
        for clear in (source.key, *mirror.mails):
            assert not any(word in clear for word in ("canary", "example", "priya", "dana", "/"))

    def test_only_new_mail_is_given(self, driver, mirror):
        for name in "abc":
            driver.add(raw_mail(name))
            mirror.sync()
        assert mirror.arrived == [message_id(name) for name in "abc"]

    def test_a_pull_with_the_clock_years_ahead_declares_no_mail_gone(self, driver, mirror):
        driver.add(raw_mail("a"))
        mirror.sync()
        mirror.now += timedelta(days=800)
        mirror.sync()
        assert mirror.names() == ["a"]

    @pytest.mark.parametrize("days_later", [0, 45])
    def test_after_a_reset_it_gives_what_is_not_known_and_only_deleted_mail_is_gone(
        self, driver, mirror, days_later
    ):
        """Rereading and repairs rely on this. After 45 days, a backfill misses the oldest mail."""
        mirror.now -= timedelta(days=days_later)
        deleted, _ = (self.add_at(driver, name, mirror.now) for name in ("deleted", "old"))
        mirror.sync()
        mirror.now = self.now
        for name in ("again", "kept"):
            driver.add(raw_mail(name))
        mirror.sync()
        refs = {mail.envelope.message_id: ref for ref, mail in mirror.mails.items()}
        del mirror.mails[refs[message_id("again")]]
        driver.delete(deleted)
        mirror.cursor, mirror.arrived = {}, []
        for _ in range(2):
            mirror.sync()
            assert mirror.names() == ["again", "kept", "old"]
            mirror.now += timedelta(days=1)
        assert mirror.arrived == [message_id("again")]

    def test_an_idle_pull_gives_nothing_and_does_not_ask_what_is_known(self, driver, mirror):
        driver.add(raw_mail("a"))
        mirror.sync()
        mirror.asked_known = 0
        assert not any(batch.mails or batch.gone for batch in mirror.sync() + mirror.sync())
        assert mirror.asked_known == 0

    def test_a_draft_never_passes_for_sent_mail(self, driver, mirror):
        driver.add(raw_mail("a"))
        driver.add_draft(raw_mail("d"))
        mirror.sync()
        assert (mirror.names(), mirror.names(draft=True)) == (
            ["a"],
            ["d"] if self.reads_drafts else [],
        )

    @pytest.mark.parametrize("action", ["delete", "trash"])
    @pytest.mark.parametrize("read_first", [True, False])
    def test_discarded_mail_is_gone(self, driver, mirror, action, read_first):
        handles = [driver.add(raw_mail(name)) for name in "abc"]
        if read_first:
            mirror.sync()
        getattr(driver, action)(handles[1])
        driver.add(raw_mail("d"))
        mirror.sync()
        assert mirror.names() == ["a", "c", "d"]
        assert len(mirror.arrived) == len(set(mirror.arrived))

    def test_a_broken_source_is_stale_and_then_catches_up(self, driver, mirror):
        driver.add(raw_mail("a"))
        mirror.sync()
        driver.add(raw_mail("b"))
        driver.break_source()
        for _ in range(2):
            with pytest.raises(SourceProblem):
                mirror.sync()
        assert "a" in mirror.names()
        driver.mend_source()
        mirror.sync()
        assert mirror.names() == ["a", "b"]

    def test_one_unreadable_mail_is_reported_and_the_rest_are_read(self, driver, mirror):
        driver.add(raw_mail("a"))
        driver.add(raw_mail("crowd", to=", ".join(f"p{n}@example.org" for n in range(2001))))
        driver.add(raw_mail("b"))
        mirror.sync()
        mirror.sync()
        assert mirror.names() == ["a", "b"]
        assert ["recipients" in item.reason for item in mirror.unreadable.values()] == [True]

    def test_stopping_after_every_batch_loses_and_repeats_nothing(self, driver, mirror):
        names = [f"m{n:04}" for n in range(self.many)]
        handles = [driver.add(raw_mail(name)) for name in names]
        mirror.sync(stop_after=1)
        assert len(mirror.mails) < self.many
        driver.delete(handles[0])
        driver.add(raw_mail("late"))
        for _ in range(self.many // 10 + 5):
            if not mirror.sync(stop_after=1):
                break
            assert len(json.dumps(mirror.cursor)) < 20_000
        assert mirror.names() == ["late", *names[1:]]
        assert len(mirror.arrived) == len(set(mirror.arrived))
