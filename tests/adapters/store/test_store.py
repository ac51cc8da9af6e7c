"""The store keeps secrets, refuses what is not its own, and takes five writers at once."""

import shutil
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from hermes_proactive.adapters.cipher import Cipher, dump_keys, new_key
from hermes_proactive.adapters.profile import open_store
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.items import Actor, Item, ItemState
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.outbox import Entry, Lane, Message, Outcome
from hermes_proactive.rules.schedule import DAY
from tests.support.mail import NOW, raw_mail
from tests.support.profile import Profile


@pytest.fixture
def profile(tmp_path):
    return Profile(tmp_path)


def refusal(home):
    before = home.store.read_bytes()
    with pytest.raises(Problem) as raised, open_store(home):
        pass
    assert home.store.read_bytes() == before
    assert raised.value.fix
    return raised.value.code


def test_nothing_personal_is_in_the_clear(profile):
    sender = "Zephyrine Quill <zephyrine@canary.example>"
    profile.maildir.add(
        raw_mail(
            "xylophone", "Could you send the marmalade today?", sender=sender, subject="Quokka"
        )
    )
    with profile.runtime():  # keeps the WAL in place
        profile.run("sync")
        data = b"".join(
            path.read_bytes() for path in profile.home.state.rglob("*") if path.is_file()
        ).lower()
    assert "Zephyrine" in profile.sent[0]
    assert not [
        word
        for word in (b"zephyrine", b"canary", b"marmalade", b"quokka", b"xylophone")
        if word in data
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
def test_only_the_owner_can_read_the_state_or_the_key(profile):
    with profile.runtime():
        profile.run("sync")
        for path in (profile.home.state, *profile.home.state.rglob("*"), Path(profile.key_file)):
            assert path.stat().st_mode & 0o077 == 0, path
    assert not Path(profile.key_file).is_relative_to(profile.home.root)


@pytest.mark.parametrize(
    ("whose", "field", "row"), [("b", "items", 1), ("a", "outbox", 1), ("a", "items", 2)]
)
def test_a_value_opens_only_where_it_was_sealed(whose, field, row):
    keys = {1: new_key()}
    sealed = Cipher("a", keys).seal("items", 1, b"secret")
    assert Cipher("a", keys | {2: new_key()}).open("items", 1, sealed) == b"secret"
    with pytest.raises(Problem):
        Cipher(whose, keys).open(field, row, sealed)


def test_a_cloned_profile_is_refused(profile, tmp_path):
    shutil.copytree(profile.home.root, tmp_path / "clone")
    assert refusal(Home(tmp_path / "clone")) == "foreign_store"


def test_a_newer_store_is_refused(profile):
    with closing(sqlite3.connect(profile.home.store)) as connection:
        connection.execute("PRAGMA user_version = 999")
    assert refusal(profile.home) == "newer_store"


@pytest.mark.parametrize(
    ("key", "code"), [("", "key_missing"), ("[1]", "key_missing"), (None, "wrong_key")]
)
def test_a_missing_or_wrong_key_is_refused(profile, key, code):
    Path(profile.key_file).write_text(dump_keys({1: new_key()}) if key is None else key)
    assert refusal(profile.home) == code


def test_a_file_that_is_no_store_is_refused(profile):
    profile.home.store.write_bytes(b"not a database" * 100)
    assert refusal(profile.home) == "store_damaged"


def test_five_writers_at_once_lose_nothing_and_share_no_number(profile):
    def write(writer):
        with open_store(profile.home) as store:
            items = (
                Item(key=f"{writer}:{n}", kind=Kind.REMINDER, opened_at=NOW) for n in range(20)
            )
            return [store.items.save(item, Actor.OWNER, "added", NOW).number for item in items]

    with ThreadPoolExecutor(5) as pool:
        assert sorted(
            number for numbers in pool.map(write, range(5)) for number in numbers
        ) == list(range(1, 101))


def test_a_number_is_reserved_for_thirty_days_after_closing(profile):
    with open_store(profile.home) as store:

        def add(key, now):
            return store.items.save(
                Item(key=key, kind=Kind.REMINDER, opened_at=now), Actor.OWNER, "added", now
            )

        store.items.save(
            add("a", NOW).closed(ItemState.SETTLED, Actor.OWNER, NOW), Actor.OWNER, "done", NOW
        )
        assert (add("b", NOW + 29 * DAY).number, add("c", NOW + 31 * DAY).number) == (2, 1)
        assert store.items.by_key("a").number is None


def test_new_items_fill_the_gaps_between_numbers_in_order(profile):
    with open_store(profile.home) as store:

        def add(key, now):
            item = Item(key=key, kind=Kind.REMINDER, opened_at=now)
            return store.items.save(item, Actor.OWNER, "added", now)

        for item in [add(f"old {count}", NOW) for count in range(7)]:
            if item.number in (3, 4, 6):
                store.items.delete(item.id)
        assert [add(f"new {count}", NOW + DAY).number for count in range(4)] == [3, 4, 6, 8]


def test_a_message_is_claimed_once_and_an_occasion_queued_once(profile):
    with open_store(profile.home) as store:
        item = store.items.save(
            Item(key="a", kind=Kind.REMINDER, opened_at=NOW), Actor.OWNER, "added", NOW
        )
        message = Message(Lane.NUDGE, (Entry(item.id, ("0/once",)),))
        posting = store.outbox.add(message, Outcome.QUEUED, NOW)
        assert store.outbox.advance(posting, Outcome.CLAIMED)
        assert store.outbox.advance(posting, Outcome.CLAIMED) is None
        with pytest.raises(sqlite3.IntegrityError):
            store.outbox.add(message, Outcome.QUEUED, NOW)
