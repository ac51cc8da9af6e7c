"""What is offered in the morning review, and what the owner's answer does."""

from datetime import date

import pytest

from hermes_proactive.model.learning import MonthDay, Priority
from hermes_proactive.model.people import Address
from hermes_proactive.rules.learning.birthdays import next_birthday
from hermes_proactive.rules.learning.claims import strength
from hermes_proactive.rules.schedule import DAY
from tests.support.mail import NOW
from tests.support.week import DANA, PRIYA, TOM, event, mail, play, step, timeline

pytestmark = pytest.mark.dream
LENA = "Lena Ortiz <lena@ortiz.example>"


def wish(at, to=LENA, body="Happy birthday! Have a lovely day.", name="w", sender=DANA):
    return mail(at, name, sender, to, body, "Today")


def texts(lines, kind):
    return [line["text"] for line in lines if any(item["kind"] == kind for item in line["items"])]


def birthday(day, title="Lena's birthday", at="01 07:00"):
    return event(at, "b", title, f"2027-03-{day:02}", f"2027-03-{day + 1:02}")


LAST_YEAR = wish("2026-03-03T09:00")
KEEP, DROP = step("01 08:10", say="keep {memory}"), step("01 08:10", say="drop {memory}")


def test_a_kept_birthday_is_an_occasion():
    lines = play(LAST_YEAR, KEEP, end="04 09:00")
    assert "Lena's birthday: 3 March?" in lines[0]["text"]
    assert lines[0]["items"][0]["about"] == ["w"]
    assert timeline(lines, "occasion") == ["02 08:00 digest", "03 08:00 digest"]
    assert "Lena's birthday is today" in lines[-1]["text"]


@pytest.mark.parametrize("replies", [[], [DROP], [KEEP, step("01 08:11", say="/nudge undo")]])
def test_without_consent_it_is_asked_once_and_has_no_effect(replies):
    lines = play(LAST_YEAR, *replies, end="03 09:00")
    assert [line["at"][8:16] for line in lines if line["type"] != "answer"] == ["01T08:00"]


def test_a_dropped_birthday_does_not_return_with_the_next_wish():
    lines = play(LAST_YEAR, DROP, wish("03 09:00", name="again"), end="04 09:00")
    assert timeline(lines, "memory") == ["01 08:00 digest", "01 08:10 answer"]


def test_nor_with_a_wish_that_follows_it_up():
    lines = play(wish("01 07:00"), DROP, wish("02 09:00", name="again"), end="03 09:00")
    assert timeline(lines, "memory") == ["01 08:00 digest", "01 08:10 answer"]


def test_a_namesakes_birthday_is_no_rival():
    other = wish("2026-06-01T09:00", "Lena Ortiz <lo@firm.example>", name="other")
    (digest,) = play(LAST_YEAR, other, end="01 09:00")
    assert len(digest["items"]) == 2
    assert "also have" not in digest["text"]


def test_a_snoozed_offer_comes_back():
    lines = play(LAST_YEAR, step("01 08:10", say="snooze {memory}"), end="03 09:00")
    assert timeline(lines, "memory") == ["01 08:00 digest", "01 08:10 answer", "02 08:00 digest"]


@pytest.mark.parametrize(
    ("typed", "day"),
    [
        ("her birthday is on 9 March", "9 March"),
        ("20 February", "20 February"),
        ("29 February 1988", "29 February"),
        ("1985-01-01", "1 January"),
        ("24.12.1990", "24 December"),
        ("1990년 10월 1일", "1 October"),
        ("tomorrow", "2 March"),
    ],
)
def test_an_edit_sets_the_day(typed, day):
    lines = play(LAST_YEAR, step("01 08:10", say=f"edit {{memory}} {typed}"), end="01 08:15")
    assert lines[-1]["text"] == f"Kept. Lena's birthday: {day}"


def test_an_edit_that_is_no_date_keeps_nothing_and_one_that_is_undone_is_gone():
    says = ["edit {memory} soon", "edit {memory} 9 March", "/nudge undo", "keep {memory}"]
    lines = play(
        LAST_YEAR, *(step(f"01 08:1{n}", say=say) for n, say in enumerate(says)), end="01 08:20"
    )
    assert "can be edited" in lines[1]["text"]
    assert lines[-1]["text"] == "Kept. Lena's birthday: 3 March"


@pytest.mark.parametrize(
    "steps",
    [
        [wish("01 07:00", DANA, sender=TOM)],
        [wish("01 07:00", [TOM, PRIYA])],
        [wish("01 07:00", body="Happy belated birthday!")],
        [wish("01 07:00", body="Please wish your mother a happy birthday from me.")],
        [wish("01 07:00"), birthday(1)],
        [wish("01 07:00", "김민준 <minjun@kim.example>"), birthday(1, "민준 생일")],
    ],
)
def test_only_the_owners_wish_to_one_person_is_a_claim_and_only_if_the_calendar_lacks_it(steps):
    assert not texts(play(*steps, end="01 09:00"), "memory")


def test_a_wish_to_several_is_for_the_one_it_names():
    lines = play(wish("01 07:00", [TOM, LENA], "Happy birthday, Lena!"), end="01 09:00")
    assert "Lena's birthday" in lines[0]["text"]


def test_a_birthday_that_the_calendar_gains_is_not_doubled():
    lines = play(LAST_YEAR, KEEP, birthday(3, at="01 12:00"), end="03 09:00")
    assert [len(line["items"]) for line in lines if line["type"] == "digest"] == [1, 1, 1]


def test_at_most_two_are_offered_a_day():
    wishes = [
        wish("2026-06-01T09:00", f"Pat {name} <{name}@x.example>", name=name)
        for name in ("Ash", "Elm", "Oak")
    ]
    assert [len(line["items"]) for line in play(*wishes, end="03 09:00")] == [2, 1]


@pytest.mark.parametrize("rival", [wish("2026-02-20T09:00", name="older"), birthday(20)])
def test_two_birthdays_are_one_question(rival):
    lines = play(LAST_YEAR, rival, KEEP, end="02 09:00")
    assert "3 March? I also have 20 " in lines[0]["text"]
    assert timeline(lines, "memory") == ["01 08:00 digest", "01 08:10 answer"]


@pytest.mark.parametrize("rival", [wish("01 12:00", name="newer"), birthday(20, at="01 12:00")])
def test_a_kept_birthday_stands_until_its_rival_is_kept(rival):
    lines = play(LAST_YEAR, KEEP, rival, step("02 08:10", say="keep {memory}"), end="03 09:00")
    assert "I also have 3 March" in lines[2]["text"]
    assert "Lena's birthday is tomorrow" in lines[2]["text"]
    assert timeline(lines)[3:] == ["02 08:10 answer"]


def review(at="01 07:00", start="04 14:00", end="04 14:45"):
    return event(at, "e", "Design review", start, end, guests=[TOM])


def confirms(
    time="Thursday at 15:00", sender=TOM, subject="Design review", at="01 10:00", name="c"
):
    return mail(at, name, sender, DANA, f"Confirming our meeting on {time}.", subject)


def test_a_mail_and_a_calendar_that_disagree_are_both_shown():
    lines = play(review(), confirms(), step("02 08:10", say="keep {memory}"), end="04 16:00")
    assert "Thursday at 15:00" in lines[0]["text"]
    assert "calendar has Thursday at 14:00" in lines[0]["text"]
    assert lines[0]["items"][0]["about"] == ["c", "e"]
    assert timeline(lines, "reminder") == ["04 14:30 nudge"]
    assert "today at 15:00" in lines[-1]["text"]


def test_a_meeting_on_another_day_is_matched_by_guest_and_title():
    assert texts(play(review(), confirms("Friday at 14:00"), end="02 09:00"), "memory")


@pytest.mark.parametrize(
    "steps",
    [
        [confirms("Thursday at 14:00")],
        [confirms(sender=PRIYA)],
        [confirms("Thursday at 19:00", subject="Dinner")],
        [confirms(), review("02 07:30", "04 15:00", "04 16:00")],
        [confirms("Thursday at 14:00"), review("01 12:00", "04 16:00", "04 17:00")],
        [confirms(), confirms("Thursday at 14:00", at="01 11:00", name="later")],
    ],
)
def test_no_question_where_they_agree_or_mean_different_things(steps):
    assert not texts(play(review(), *steps, end="02 09:00"), "memory")


@pytest.mark.parametrize("language", ["ko", "zh", "fr"])
def test_every_language_words_the_review(language):
    says = ["edit 1 ?", "keep 1", "drop 2"]
    replies = [step(f"01 08:1{n}", say=say) for n, say in enumerate(says)]
    lines = play(
        LAST_YEAR, review(), confirms(at="01 07:00"), *replies, end="01 09:00", language=language
    )
    assert ["Lena" in line["text"] for line in lines] == [True, True, True, False]
    assert lines[0]["text"].count("\n") == 3


def test_claims_decay_and_leap_days_fall_back():
    claim = Priority(key="a", person=Address("a@x.example"), seen_at=NOW, confidence=0.8)
    assert strength(claim, NOW + 60 * DAY) == pytest.approx(0.4)
    leap = MonthDay(2, 29)
    assert next_birthday(leap, date(2027, 1, 5)) == date(2027, 2, 28)
    assert next_birthday(leap, date(2027, 3, 1)) == date(2028, 2, 29)
