"""What happens to a stored value follows from its shelf's declaration."""

import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from hermes_proactive.adapters.profile import open_store
from hermes_proactive.adapters.store.migrations import SEALED_TABLES
from hermes_proactive.adapters.store.personal import Section
from hermes_proactive.adapters.store.shelves import DECLARATIONS
from hermes_proactive.app.world.retention import prune
from hermes_proactive.model.learning import Pass, PassName
from hermes_proactive.model.people import Address, Person
from hermes_proactive.model.settings import Settings
from tests.support.mail import ME, NOW
from tests.support.profile import Profile
from tests.tools.freeze import FIXTURES


@pytest.fixture
def store(tmp_path):
    with open_store(Profile(tmp_path).home) as store:
        yield store


def test_no_two_shelves_share_a_stored_name():
    names = [shelf.name for shelf in DECLARATIONS]
    assert len(names) == len(set(names))


@pytest.mark.parametrize("release", sorted(FIXTURES.iterdir()), ids=lambda path: path.name)
def test_every_shelf_that_a_release_filled_is_declared(release):
    uri = f"{(release / 'store.db').as_uri()}?immutable=1"
    with closing(sqlite3.connect(uri, uri=True)) as connection:
        shelves = connection.execute("SELECT shelf FROM records").fetchall()
    filled = {name.partition(":")[0] for (name,) in shelves}
    assert filled
    assert filled <= {shelf.name for shelf in DECLARATIONS}


def test_forget_is_shown_every_sealed_table():
    assert set(Section) == set(SEALED_TABLES)


def test_forget_is_shown_the_personal_shelves_and_no_others(store):
    person = Person(Address("tom@example.org"))
    store.people.put("tom@example.org", person)
    store.unreadable("a source").put("ref", "tom.eml: too large")
    store.aliases.put(ME, ME)
    store.owner_stamp.put("", "a hash")
    shown = [row.value for row in store.personal.all()]
    assert shown == ["tom.eml: too large", person]


def test_a_value_lives_as_long_as_its_shelf_declares(store):
    settings = Settings(me=[ME], timezone="UTC", retention={"history_days": 60})
    store.model_calls.put("call", True, NOW)
    store.dream_log.put("pass", Pass(NOW, PassName.NIGHT, ()), NOW)
    store.aliases.put(ME, ME, NOW)

    def left_after(days):
        prune(store, settings, NOW + timedelta(days=days))
        return [shelf.count() for shelf in (store.model_calls, store.dream_log, store.aliases)]

    assert left_after(29) == [1, 1, 1]
    assert left_after(31) == [0, 1, 1]
    assert left_after(61) == [0, 0, 1]
    assert left_after(9000) == [0, 0, 1]
