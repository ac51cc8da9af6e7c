"""A migration reaches every older store, whole or not at all."""

import pytest

from hermes_proactive.adapters.profile import open_store
from hermes_proactive.adapters.store import migrations
from hermes_proactive.adapters.store.database import read_binding
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.people import Address, Person
from tests.support.profile import Profile, run_cli

PASSPHRASE = "correct horse battery\n"
PEOPLE = 1200  # more than the two pages of rows that are read at first
RELEASED = migrations.MIGRATIONS


@pytest.fixture
def profile(tmp_path):
    profile = Profile(tmp_path)
    with open_store(profile.home) as store, store.transaction():
        for number in range(PEOPLE):
            address = Address(f"{number}@example.org", "Zoë")
            store.people.put(address.email, Person(address))
    return profile


def rename_people(store):
    """Gives another result if it runs twice, and deletes one row."""

    def rename(person):
        if person["address"]["email"] == "0@example.org":
            return None
        person["address"]["name"] += " 2"
        return person

    store.execute("CREATE TABLE later (a)")
    store.rewrite_shelf("person", rename)


def release(monkeypatch, migration):
    monkeypatch.setattr(migrations, "MIGRATIONS", (*RELEASED, migration))


def names(home):
    with open_store(home) as store:
        return [person.address.name for person in store.people.all()]


def assert_migrated_once(home):
    assert names(home) == ["Zoë 2"] * (PEOPLE - 1)
    assert read_binding(home.store).version == len(RELEASED) + 1
    assert "Zoë".encode() not in home.store.read_bytes()


def test_a_live_store_is_rewritten_once_and_stays_sealed(profile, monkeypatch):
    release(monkeypatch, rename_people)
    with open_store(profile.home) as store:
        assert store.mode.active  # another shelf is left alone
    assert_migrated_once(profile.home)


@pytest.mark.parametrize("fault", ["SELECT nonsense", None])
def test_a_migration_that_fails_changes_nothing(profile, monkeypatch, fault):
    def broken(store):
        rename_people(store)
        store.execute(fault)

    release(monkeypatch, broken)
    with pytest.raises((Problem, AttributeError)):
        names(profile.home)
    release(monkeypatch, rename_people)
    assert_migrated_once(profile.home)


def test_an_older_backup_is_migrated_when_it_is_restored(profile, tmp_path, monkeypatch):
    assert run_cli("backup", tmp_path / "old.zip").exit_code == 0
    release(monkeypatch, rename_people)
    assert run_cli("rotate-key").exit_code == 0
    with open_store(profile.home) as store:
        store.people.clear()
    assert run_cli("restore", tmp_path / "old.zip").exit_code == 0
    assert_migrated_once(profile.home)


def test_an_older_export_is_migrated_when_it_is_imported(profile, tmp_path, monkeypatch):
    assert run_cli("export", tmp_path / "old", input=PASSPHRASE).exit_code == 0
    release(monkeypatch, rename_people)
    monkeypatch.setenv("HERMES_HOME", str(tmp_path / "other"))
    assert run_cli("import", tmp_path / "old", "--secrets", "file", input=PASSPHRASE).exit_code == 0
    assert_migrated_once(Home.current())
