"""Who is meant by a name, and what counts as a mention of them."""

import pytest

from hermes_proactive.model.errors import Problem
from hermes_proactive.model.people import Address, Person
from hermes_proactive.rules.forgetting import addresses_in, mentions, naming_any, terms_for

OWN = {"dana@example.com"}
KNOWN = [
    Address("dana@example.com", "dana weiss"),
    Address("tom@example.org", "tom becker"),
    Address("tb@home.example", "tom becker"),
    Address("tom@other.example", "tom lind"),
    Address("su@example.org", "su"),
    Address("minsu@example.kr", "김민수"),
    Address("jj@example.org", 'jo "jj" marsh'),
]


@pytest.mark.parametrize(
    ("who", "terms"),
    [
        ("Tom  Becker", ["tb@home.example", "tom@example.org", "tom becker"]),
        ("tb@home.example", ["tb@home.example", "tom@example.org", "tom becker"]),
        ("lind", ["tom@other.example", "tom lind"]),
        ("su", ["su@example.org"]),
        ("김민수", ["minsu@example.kr", "김민수"]),
        ("marsh", ["jj@example.org", 'jo "jj" marsh']),
        ("never@seen.example", ["never@seen.example"]),
    ],
)
def test_a_person_is_all_their_addresses_and_full_names(who, terms):
    assert terms_for(who, KNOWN, OWN) == terms


@pytest.mark.parametrize(
    ("who", "advice"),
    [
        ("Dana Weiss", "purge"),
        ("tom", "Give tb@home.example, tom@example.org, tom@other.example."),
        ("nobody", "Give their address or full name."),
    ],
)
def test_the_owner_and_an_unclear_name_are_refused(who, advice):
    with pytest.raises(Problem) as raised:
        terms_for(who, KNOWN, OWN)
    assert advice in raised.value.fix


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("Lunch with Tom Becker.", True),
        ("ask Tom\nBecker", True),
        ("cc:\ttom@example.org", True),
        ("请联系tom@example.org确认", True),
        ({"tom@example.org": 1}, True),
        ([[Person(Address("tom@example.org"))]], True),
        ("su.tom@example.org", False),
        ("Tom Beckers", False),
        (("Tom", "Becker"), False),
    ],
)
def test_a_mention_is_whole_and_may_lie_anywhere(value, expected):
    assert mentions(value, naming_any(["tom@example.org", "tom becker"])) is expected


def test_addresses_are_found_at_any_depth():
    value = {"people": [Person(Address("tom@example.org", "Tom Becker"))]}
    assert list(addresses_in(value)) == [Address("tom@example.org", "tom becker")]
