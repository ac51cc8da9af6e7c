"""Mail falls into the same threads in memory and in the store, in whatever order it comes."""

import random
from collections import defaultdict

import pytest

from hermes_proactive.model.letters import Letter
from hermes_proactive.model.mail import Envelope
from hermes_proactive.model.observations import Copy
from hermes_proactive.model.people import Address
from hermes_proactive.rules.situations.threading import group_threads
from tests.support.mail import NOW
from tests.support.profile import Profile


def letter(name, *parents):
    return Letter(Envelope(name, NOW, Address("priya@example.org"), parents=parents))


def names(threads):
    return {frozenset(one.envelope.message_id for one in thread) for thread in threads}


def test_replies_to_a_mail_that_was_never_seen_meet():
    threads = group_threads([letter("a", "lost"), letter("b"), letter("c", "lost")])
    assert names(threads) == {frozenset("ac"), frozenset("b")}


def test_a_mail_joins_all_the_threads_that_it_refers_to():
    letters = [letter("a"), letter("b"), letter("c"), letter("d", "b", "c"), letter("e", "a", "d")]
    assert names(group_threads(letters)) == {frozenset("abcde")}


def test_a_second_copy_is_left_out():
    assert group_threads([letter("a"), letter("a")]) == [[letter("a")]]


@pytest.mark.parametrize("seed", range(3))
def test_the_store_agrees_in_any_order(seed, tmp_path):
    chance = random.Random(seed)
    ids = [f"<{number}@example.org>" for number in range(80)]
    letters = [letter(name, *chance.sample(ids, chance.choice((0, 0, 1, 2)))) for name in ids[:60]]
    expected = names(group_threads(letters))
    assert 1 < len(expected) < len(letters)

    chance.shuffle(letters)
    threads = defaultdict(list)
    with Profile(tmp_path).runtime() as runtime, runtime.store.transaction():
        for number, one in enumerate(letters):
            runtime.store.letters.add(one, Copy("source", str(number), "account"))
        for thread in runtime.store.letters.threads_since(NOW):
            threads[thread] = [stored.letter for stored in runtime.store.letters.in_thread(thread)]
    assert names(threads.values()) == expected
