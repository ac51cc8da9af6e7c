"""A restore repeats no message and swallows none, and a flipped bit spoils no backup."""

import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from hermes_proactive.adapters.cipher import Cipher, new_key
from hermes_proactive.adapters.store.copies import write_backup
from hermes_proactive.adapters.store.damage import find_damage, mend
from hermes_proactive.app.care.backups import restore
from hermes_proactive.jobs import _run_past_damage
from hermes_proactive.model.details import Reminder
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.items import Actor, Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.ports import Receipt
from hermes_proactive.rules.schedule import DAY
from tests.support.mail import ME, NOW, raw_mail
from tests.support.profile import Profile

HOUR = timedelta(hours=1)
EVENT = (
    "BEGIN:VEVENT\r\nUID:{0}\r\nSUMMARY:{0}\r\n"
    "DTSTART:{1:%Y%m%dT%H%M%SZ}\r\nDURATION:PT1H\r\nEND:VEVENT\r\n"
)


class Week(Profile):
    """A profile with a mailbox and a calendar, that has written to Priya."""

    def __init__(self, folder, **config):
        self.folder = folder
        self.calendar()
        sources = [
            {"type": "mail", "path": str(folder / "mail")},
            {"type": "calendar", "path": str(folder / "work.ics")},
        ]
        super().__init__(folder, sources=sources, **config)
        self.maildir.add(raw_mail("hello", "Thanks.", sender=ME, to="priya@example.org"))
        self.run("sync")

    def calendar(self, *titles):
        events = "".join(EVENT.format(title, NOW + 20 * HOUR) for title in titles)
        text = f"BEGIN:VCALENDAR\r\nVERSION:2.0\r\n{events}END:VCALENDAR\r\n"
        (self.folder / "work.ics").write_bytes(text.encode())

    def remind(self, text, at):
        reminder = Reminder(text=text, at=at)
        item = Item(key=f"reminder:{text}", kind=Kind.REMINDER, opened_at=NOW, reminder=reminder)
        with self.runtime() as runtime, runtime.changing():
            runtime.store.items.save(item, Actor.OWNER, "add", self.now)

    def visit(self, hours):
        """What is said at so many hours from the start."""
        self.now = NOW + hours * HOUR
        self.sent.clear()
        self.run("sync", "gate")
        return "\n".join(self.sent)

    def back_up(self):
        write_backup(self.home.store, self.folder / "b.zip", self.now)

    def restore(self, *, lost=True):
        if lost:
            self.home.store.write_bytes(b"x" * 9000)
        return restore(self.home, self.folder / "b.zip", self.now)

    def flip(self, table, where="1"):
        with closing(sqlite3.connect(self.home.store)) as db, db:
            row, sealed = db.execute(f"SELECT id, sealed FROM {table} WHERE {where}").fetchone()
            flipped = sealed[:-1] + bytes([sealed[-1] ^ 1])
            db.execute(f"UPDATE {table} SET sealed = ? WHERE id = ?", (flipped, row))

    def contents(self):
        with self.runtime() as runtime:
            store = runtime.store
            letters = {stored.letter.envelope.message_id for stored in store.letters.all()}
            events = {booking.event.uid for booking in store.events.all()}
            return (
                letters,
                events,
                [(item.number, item.title) for item in store.items.open() if item.number],
            )


@pytest.fixture
def week(tmp_path):
    return Week(tmp_path)


@pytest.mark.parametrize("lost", [True, False])
def test_what_was_said_since_the_backup_is_not_repeated(week, lost):
    week.remind("take the pills", NOW + HOUR)
    week.back_up()  # at the very moment at which the first message goes
    week.maildir.add(raw_mail("ask", "Could you send me the quote by 4pm today?"))
    week.calendar("Dentist", "Board")
    said = week.visit(0) + week.visit(1)
    assert [said.count(word) for word in ("pills", "Priya", "Dentist")] == [1, 1, 1]
    for _ in range(2):
        week.restore(lost=lost)
        assert week.visit(1.1) + week.visit(2) == ""
    record = b"".join(path.read_bytes() for path in week.home.said.iterdir()).lower()
    assert not any(word in record for word in (b"pills", b"priya", b"dentist", b"ask"))


def test_what_fell_in_the_outage_is_said(week):
    week.remind("take the pills", NOW + 20 * HOUR)
    week.maildir.add(raw_mail("ask", "Could you send me the quote by 5pm tomorrow?"))
    week.visit(0)
    week.back_up()
    week.now = NOW + 25 * HOUR
    week.restore()
    said = week.visit(25.1)
    assert (said.count("pills"), said.count("Priya")) == (1, 1)


@pytest.mark.parametrize(("outcome", "is_said_again"), [("not_sent", True), ("unknown", False)])
def test_a_restore_knows_how_sending_went(week, outcome, is_said_again):
    week.remind("take the pills", NOW + HOUR)
    week.back_up()
    week.send = lambda _: Receipt(outcome)
    week.visit(1)
    del week.send
    week.restore()
    assert ("pills" in week.visit(1.2)) == is_said_again


def test_a_restore_names_the_reminders_that_it_loses(week):
    week.back_up()
    week.remind("water the fern", NOW + DAY)
    assert week.restore(lost=False).lost_reminders == ["water the fern"]


@pytest.fixture
def full_week(week):
    week.maildir.add(raw_mail("ask", "Could you send me the quote by 4pm today?"))
    week.calendar("Dentist")
    week.remind("take the pills", NOW + 30 * DAY)
    assert "Priya" in week.visit(1)
    return week


@pytest.mark.parametrize(
    ("table", "where", "found_by"),
    [
        ("letters", "1", "the night"),
        ("events", "1", "the night"),
        ("items", "kind = 'reminder'", "the night"),
        ("outbox", "1", "the night"),
        ("letters", "1", "a restore"),
        ("revisions", "1", "a restore"),
        ("records", "shelf = 'health'", "a restore"),
    ],
)
def test_a_damaged_row_is_had_again(full_week, table, where, found_by):
    week = full_week
    before = week.contents()
    week.flip(table, where)
    week.sent.clear()
    if found_by == "a restore":
        week.back_up()
        assert week.restore().mended == 1
    else:
        with week.runtime() as runtime:
            _run_past_damage(runtime, "dream")
        (notice,) = week.sent
        assert "damaged" in notice
        assert list(week.home.backups.glob("nightly-*"))
    assert week.visit(1.1) == ""
    assert week.contents() == before


def test_damage_past_mending_keeps_the_last_good_backup_and_is_told_once(tmp_path):
    week = Week(tmp_path, retention={"backups": 1})
    with week.runtime() as runtime:
        runtime.store.setup_messages.put("welcome", True)
    week.run("dream")
    (good,) = week.home.backups.iterdir()
    week.flip("records", "shelf = 'setup_message'")
    for day in (1, 2, 3):
        week.now = NOW + day * DAY
        week.run("dream")
    assert ["restore" in text for text in week.sent] == [True]
    assert list(week.home.backups.iterdir()) == [good]
    week.back_up()
    with pytest.raises(Problem, match="earlier one"):
        week.restore(lost=False)
    restore(week.home, good, week.now)
    with week.runtime() as runtime:
        assert find_damage(week.home.store, runtime.store.cipher) == []


def test_a_wrong_key_is_not_taken_for_damage(full_week):
    before = full_week.contents()
    with pytest.raises(Problem, match="not this store's"):
        mend(full_week.home.store, Cipher("other", {1: new_key()}))
    assert full_week.contents() == before
