"""A loop is one thing owed: how many a mail opens, and which of them a later mail acts on."""

from datetime import UTC, datetime

import pytest

from hermes_proactive.model.loops import WORTH_A_LINE
from hermes_proactive.rules.reading.reader import read
from tests.rules.reading.samples import DANA, OWNER, TOM, exchange, fold, mail

FORWARDED = """

---------- Forwarded message ---------
From: Ana <ana@example.org>
Date: Mon, 1 Mar 2027 at 09:00
Subject: Form
To: Tom <tom@becker.example>

Please return the signed form by Friday.
"""


def still_open(letters):
    """The kind and the day in March of each open loop. The 1st is a Monday."""
    loops = [loop for loop in fold(letters) if loop.open]
    return sorted((str(loop.kind), loop.due.day.day if loop.due else 0) for loop in loops)


def after(*turns):
    return still_open(exchange(*turns))


@pytest.mark.parametrize(
    ("body", "days"),
    [
        (
            "1. Can you send the contract by Wednesday?\n2. Please pay the invoice by Friday.",
            [3, 5],
        ),
        ("Could you book the van by Tuesday? Could you order the banners?", [0, 2]),
        ("Can you send the contract by Wednesday and the invoice by Friday?", [3, 5]),
        ("Could you send the contract? Please scan it in colour. I need it by Friday.", [5]),
        ("Which room is it in? And how many chairs are there?", [0]),
    ],
)
def test_each_thing_is_one_loop_however_many_sentences_it_takes(body, days):
    assert after((TOM, body)) == [("reply_owed", day) for day in days]


@pytest.mark.parametrize(
    ("ask", "reply", "days"),
    [
        ("Could you send me the contract by Wednesday?", "Slides attached.", [3]),
        ("Could you send me the deck by Wednesday?", "Slides attached.", []),
        ("Please send me the contract and the slides.", "Slides attached.", [0]),
        ("Please send me the contract and the slides.", "Both attached.", []),
        ("Could you book the van by Tuesday? Could you order the banners?", "Van booked.", [0]),
        (
            "Could you send the contract by Wednesday? Also, which day suits you for the workshop?",
            "Thursday suits me.",
            [3],
        ),
    ],
)
def test_a_reply_closes_only_what_it_is_about(ask, reply, days):
    assert after((TOM, ask), (DANA, reply)) == [("reply_owed", day) for day in days]


def test_a_bare_yes_keeps_the_hour_and_the_words_of_the_request():
    ask = "Can you pick up Mia at 4?"
    _, promise = fold(exchange((TOM, ask), (DANA, "Sure")))
    assert (promise.kind, promise.quote, promise.due.at.hour) == ("promise", ask, 16)


def test_a_yes_to_two_requests_promises_both():
    ask = "Can you send the contract by Wednesday? Can you pay the invoice by Friday?"
    assert after((TOM, ask), (DANA, "Will do.")) == [("promise", 3), ("promise", 5)]


@pytest.mark.parametrize(
    "body",
    [
        "Let me get this to you by Friday.",
        "Should have something for you by Friday.",
        "I'll probably have the draft ready on Friday.",
        "Hoping to send the deck on Friday.",
        "I'll send the report by Friday. The client visit is on Wednesday.",
    ],
)
def test_a_hedged_promise_with_a_day_is_a_promise(body):
    assert after((DANA, body)) == [("promise", 5)]


def test_a_proposal_waits_for_its_answer():
    body = "I suggest the second supplier. If you agree, I'll place the order."
    assert after((TOM, body)) == [("reply_owed", 0)]


@pytest.mark.parametrize(
    "table",
    [
        "| Owner | Action | Due |\n| Dana | Update budget | 5 March |\n| Ana | Venue | 8 March |",
        "Owner\tAction\tDue\nDana\tUpdate the budget\t5 March\nAna\tVenue\t8 March",
        "Update the budget - Dana - 5 March\nBook the venue - Ana - 8 March",
    ],
)
def test_the_owners_row_of_an_action_table_is_a_request(table):
    assert after((TOM, f"Actions from today:\n{table}")) == [("reply_owed", 5)]


def test_the_senders_own_line_of_minutes_is_their_promise():
    body = "Actions\n- Dana: update the budget by Friday\n- Tom: book the room by Wednesday"
    assert after((TOM, body)) == [("reply_owed", 5), ("waiting", 3)]


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("Dana, can you handle this?", [("reply_owed", 5)]),
        ("One for you.", [("reply_owed", 5)]),
        ("FYI", []),
    ],
)
def test_a_forward_that_is_handed_over_has_the_forwarded_deadline(note, expected):
    assert still_open([read(mail(note + FORWARDED, subject="Fwd: Form"), OWNER)]) == expected


@pytest.mark.parametrize(
    ("body", "day"),
    [
        ("Are you free for lunch today?", 1),
        ("The review is on Thursday. Can you attend?", 4),
        ("Are you joining us for the 1:30?", 1),
        ("Could you join the weekly 9:30 call?", None),
        ("Are you free at 8am?", None),
        ("Can you make it to lunch some time?", None),
        ("Could you send me the minutes of today's meeting?", None),
    ],
)
def test_a_question_about_a_moment_ends_with_it(body, day):
    (loop,) = fold(exchange((TOM, body)))
    assert (loop.ends and loop.ends.day.day) == day


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("I'll send the invoice to them tomorrow.", []),
        ("I'll send the invoice to you tomorrow.", [("waiting", 2)]),
        ("You should get the invoice tomorrow.", [("waiting", 2)]),
        ("You should get a lawyer involved.", []),
    ],
)
def test_the_owner_waits_only_for_what_is_promised_to_them(body, expected):
    assert after((TOM, body)) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Let me know if the total doesn't look right.", []),
        ("Questions, let me know.", []),
        ("Question - can you send the deck?", [("reply_owed", 0)]),
    ],
)
def test_an_offer_to_hear_of_problems_asks_for_nothing(body, expected):
    assert after((TOM, body)) == expected


def test_the_owners_mail_that_is_stamped_with_utc_is_read_in_their_zone():
    after_midnight_in_berlin = datetime(2027, 3, 1, 23, 30, tzinfo=UTC)
    promise = mail("I'll send you the quote today.", DANA, [TOM], at=after_midnight_in_berlin)
    assert still_open([read(promise, OWNER)]) == [("promise", 2)]


SAM = "Sam Marchetti <sam@becker.example>"


def open_in(*mails):
    return [loop for loop in fold([read(one, OWNER) for one in mails], OWNER) if loop.open]


def test_requests_to_two_people_are_two_loops():
    body = "Tom: Will you pull the files for me?\nSam: Will you pull the files in Leeds?"
    loops = open_in(mail(body, DANA, [TOM, SAM]))
    assert [loop.person.name.split()[0] for loop in loops] == ["Tom", "Sam"]


def test_the_last_of_three_names_is_called_too():
    others = [TOM, "Ana Ruiz <ana@becker.example>"]
    body = "Tom, Ana, and Dana - please send me your comments."
    assert len(open_in(mail(body, SAM, [*others, DANA]))) == 1


def test_a_name_that_holds_the_word_for_a_desk_is_no_desk():
    (loop,) = open_in(mail("Could you send me the prices?", "hollister@gas.example", [DANA]))
    assert loop.confidence >= WORTH_A_LINE


@pytest.mark.parametrize(
    "mention",
    ["Dana Weiss, our architect, has a question.", "My boss, Dana Weiss, and I are in town."],
)
def test_somebody_who_is_spoken_of_is_not_asked(mention):
    body = f"{mention} Could you send me the plans?"
    assert open_in(mail(body, SAM, [TOM], cc=[DANA])) == []


def test_the_end_of_somebodys_absence_is_no_deadline():
    body = "Sam is out of the office until Friday and we need a signature. Please sign the lease."
    assert after((TOM, body)) == [("reply_owed", 0)]


@pytest.mark.parametrize(("told", "count"), [([DANA], 1), ([DANA, TOM], 0)])
def test_a_third_person_takes_over_only_by_writing_to_whoever_waits(told, count):
    request = mail("Could you send me the contract by Friday?", TOM, [DANA])
    delivery = mail("Here is the contract.", SAM, told, number=1)
    assert len(open_in(request, delivery)) == count


def test_a_forward_to_somebody_who_was_copied_answers_nobody():
    question = mail("Which days are you taking off?", TOM, [DANA], cc=[SAM])
    forward = mail("This came in today.", DANA, [SAM], subject="Fwd: Contract", number=1)
    assert len(open_in(question, forward)) == 1
