"""A better reader reads recent mail again, without saying or reopening anything old."""

from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

import pytest

from hermes_proactive.app.world import batches, rereading
from hermes_proactive.model.items import Actor, ItemState
from hermes_proactive.model.letters import READER_VERSION
from tests.support.mail import ME, NOW, raw_mail
from tests.support.profile import Profile

TWO_THINGS = "1. Can you send the contract?\n2. Could you share the slides?"


@contextmanager
def older_reader():
    """One that sees only the first thing that a mail asks for."""
    better = batches.read

    def read(mail, owner):
        letter = better(mail, owner)
        return replace(letter, acts=letter.acts[:1], reader_version=READER_VERSION - 1)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "read", read)
        patch.setattr(rereading, "READER_VERSION", READER_VERSION - 1)
        yield


def read_before_the_update(tmp_path, *bodies):
    profile = Profile(tmp_path)
    profile.maildir.add(raw_mail("hello", "Thanks.", sender=ME, to="priya@example.org"))
    for number, body in enumerate(bodies):
        sent_at = NOW - timedelta(days=5, minutes=number)
        profile.maildir.add(raw_mail(f"m{number}", body, subject=f"No. {number}", sent_at=sent_at))
    with older_reader():
        profile.run("sync")
    profile.now += timedelta(minutes=5)
    return profile


def open_items(profile):
    with profile.runtime() as runtime:
        return runtime.store.items.open()


def outdated(profile):
    with profile.runtime() as runtime:
        letters = [stored.letter for stored in runtime.store.letters.all()]
    return sum(letter.reader_version < READER_VERSION for letter in letters)


def test_an_item_keeps_its_number_and_what_is_newly_found_is_only_listed(tmp_path):
    profile = read_before_the_update(tmp_path, TWO_THINGS)
    (before,) = open_items(profile)
    assert len(profile.sent) == 1
    profile.run("sync")
    profile.now += timedelta(days=1)
    profile.run("sync")
    kept, found = open_items(profile)
    assert (kept.id, kept.number, kept.quote) == (before.id, before.number, before.quote)
    assert (found.quote, found.backlog) == ("Could you share the slides?", True)
    assert len(profile.sent) == 1


def test_a_newly_found_deadline_that_is_still_ahead_is_raised(tmp_path):
    profile = read_before_the_update(tmp_path, TWO_THINGS.replace("slides", "slides by 5 March"))
    profile.run("sync")
    assert [item.backlog for item in open_items(profile)] == [False, False]


def test_what_the_owner_closed_stays_closed_with_all_that_it_stood_for(tmp_path):
    profile = read_before_the_update(tmp_path, TWO_THINGS)
    (item,) = open_items(profile)
    with profile.runtime() as runtime:
        done = item.closed(ItemState.SETTLED, Actor.OWNER, profile.now)
        runtime.store.items.save(done, Actor.OWNER, "done", profile.now)
    profile.run("sync")
    assert outdated(profile) == 0
    assert open_items(profile) == []


def test_it_reads_a_slice_at_each_sync(tmp_path, monkeypatch):
    monkeypatch.setattr(rereading, "SLICE", 2)
    profile = read_before_the_update(tmp_path, *["All is well."] * 4)
    left = []
    for _ in range(4):
        profile.now += timedelta(minutes=5)
        profile.run("sync")
        left.append(outdated(profile))
    assert left == [3, 1, 0, 0]
