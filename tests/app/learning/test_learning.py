"""Trust, reply times, the week's account, and the passes themselves."""

from datetime import timedelta

import pytest

from hermes_proactive.app.learning import learn, memory, passes
from hermes_proactive.app.learning.study import Study
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.people import Address, Person
from hermes_proactive.rules.gate.standing import LOW_TRUST
from hermes_proactive.rules.learning.people import find_circles
from tests.support.week import DANA, PRIYA, PROMISE, TOM, mail, play, played, step, timeline

pytestmark = pytest.mark.dream
AT_HOME = "Tom Becker <tom@home.example>"


def poll(n, sender=TOM, reply="drop"):
    asked = mail(
        f"01 {8 + n:02}:05",
        f"p{n}",
        sender,
        DANA,
        "Could you vote in the poll by tomorrow?",
        f"Poll {n}",
    )
    return [asked, step(f"01 {8 + n:02}:20", say=f"{reply} {{p{n}}}")]


def polls(count, **options):
    return [one for n in range(count) for one in poll(n, **options)]


ASKED = mail("02 09:00", "ask", TOM, DANA, "Could you send the figures by 15:00 today?", "Figures")


@pytest.mark.parametrize(
    ("steps", "nudged"),
    [
        (polls(3), True),
        (polls(4), False),
        ([*polls(3), *poll(3, reply="done"), *poll(4)], True),
        (polls(5), False),
        ([*polls(5), step("02 08:10", say="drop {memory}")], True),
        ([*polls(3), step("02 08:10", say="keep {memory}")], False),
        (
            [*polls(3), step("02 08:10", say="keep {memory}"), step("02 08:11", say="/nudge undo")],
            True,
        ),
    ],
)
def test_a_run_of_drops_or_a_kept_offer_stop_a_senders_nudges(steps, nudged):
    assert ("02 12:00 nudge" in timeline(play(*steps, ASKED, end="02 16:00"))) == nudged


def test_low_trust_is_explained_bounded_and_spares_the_owners_promise():
    promise = mail("02 09:00", "mine", DANA, TOM, "I'll send you the plan by 16:00 today.", "Plan")
    lines = play(*polls(9), ASKED, promise, step("02 12:30", say="why {ask}"), end="03 09:00")
    why = next(line["text"] for line in lines if line["at"][8:16] == "02T12:30")
    assert "digest only" in why
    assert "this person counts 50%" in why
    assert "02 13:00 nudge" in timeline(lines, "promise")
    assert timeline(lines, "reply_owed")[-1] == "03 08:00 digest"


def test_an_undone_drop_does_not_count():
    assert not timeline(
        play(*polls(3), step("01 10:40", say="/nudge undo"), end="02 09:00"), "memory"
    )


def test_done_raises_a_weight_and_snooze_and_silence_lower_it():
    lena = "Lena Ortiz <lena@ortiz.example>"
    steps = [*poll(0, reply="done"), *poll(1, PRIYA, "snooze"), poll(2, lena)[0]]
    with played(
        *steps,
        step("02 12:00", machine="asleep"),
        step("10 07:00", machine="awake"),
        end="10 07:05",
    ) as player:
        weights = {
            person.address.email[:3]: person.weight
            for person in player.stage.runtime.store.people.all()
        }
    assert weights == {"tom": 1.1, "pri": 0.95, "len": 0.95}


def test_one_persons_addresses_are_judged_together():
    steps = [mail("01 07:00", "hi", DANA, AT_HOME, "Thanks."), *polls(2), *poll(2, AT_HOME)]
    (offer,) = [line["text"] for line in play(*steps, end="02 09:00") if line["type"] == "digest"]
    assert "tom@becker.example, tom@home.example" in offer


@pytest.mark.parametrize(
    ("email", "shared"), [("tbecker@firm.example", False), ("tom@home.example", True)]
)
def test_the_name_alone_shares_neither_a_weight_nor_a_mute(email, shared):
    hello = mail("2027-02-20T09:00", "hi", DANA, f"Tom Becker <{email}>", "Thanks.")
    with played(hello, *polls(3), step("02 08:10", say="keep {memory}"), end="02 08:15") as player:
        study = Study.of(player.stage.runtime)
        assert (study.people[email].muted, study.people[email].weight < 1) == (shared, shared)
        assert any(f"also {email}" in line for line, _ in memory.rows(study)) == shared


def test_silence_alone_never_costs_a_sender_their_nudges():
    asked = [poll(n)[0] for n in range(12)]
    sleep = [step("02 12:00", machine="asleep"), step("10 07:00", machine="awake")]
    with played(*asked, *sleep, end="10 07:05") as player:
        assert player.stage.runtime.store.people.get("tom@becker.example").weight == LOW_TRUST


@pytest.mark.parametrize("reply", ["mute {p3}", "keep {memory}"])
def test_a_lifted_mute_stays_lifted(reply):
    with played(*polls(3), poll(3)[0], step("02 08:10", say=reply), end="02 08:15") as player:
        runtime = player.stage.runtime
        memory.unmute(runtime, "tom@becker.example")
        person = runtime.store.people.get("tom@becker.example")
        assert (person.muted, person.weight) == (False, 1)
        assert not runtime.store.items.open("memory")
        with pytest.raises(Problem, match="not a muted address"):
            memory.unmute(runtime, "tom@becker.example")


def test_a_borrowed_or_generic_name_joins_nobody():
    rows = [
        ("Tom Becker", True),
        ("Becker, Tom", True),
        ("Tom Becker", False),
        ("Tom", True),
        ("Tom", True),
    ]
    rows += [("Customer Support", True)] * 2
    circles = find_circles(
        Person(Address(f"tom@{n}", name), known) for n, (name, known) in enumerate(rows)
    )
    assert set(circles.values()) == {("tom@0", "tom@1")}


def exchanges(count, asker=DANA, answerer=TOM, days=1, **fields):
    for n in range(count):
        yield mail(
            f"2027-02-08T09:0{n}", f"q{n}", asker, answerer, "Could you send the file?", f"File {n}"
        )
        yield mail(
            f"2027-02-{8 + days:02}T10:00",
            f"a{n}",
            answerer,
            asker,
            "Here it is.",
            reply_to=f"q{n}",
            **fields,
        )


def running_since(day):
    return [step(f"2027-02-{day}T07:10", machine="asleep"), step("01 07:00", machine="awake")]


def waiting(*steps, since=15):
    asked = mail("01 10:00", "w", DANA, TOM, "Could you send me the invoice?", "Invoice")
    rest = [step("01 11:00", machine="asleep")]
    for day in range(2, 6):
        rest += [step(f"0{day} 07:55", machine="awake"), step(f"0{day} 08:05", machine="asleep")]
    lines = play(
        *steps, *running_since(since), asked, *rest, start=f"2027-02-{since}T07:00", end="05 09:00"
    )
    return next(
        (line for line in lines if any(item["about"] == ["w"] for item in line["items"])), None
    )


def test_a_quick_correspondent_is_missed_sooner():
    line = waiting(*exchanges(5))
    assert line["at"][8:10] == "03"
    assert "2 working days; usually it takes 1" in line["text"]


def test_a_slow_one_is_given_longer():
    assert waiting(*exchanges(5, days=3))["at"][8:10] == "05"


@pytest.mark.parametrize(
    ("steps", "since"),
    [
        (exchanges(4), 15),
        (exchanges(5), 22),
        (exchanges(5, headers={"Auto-Submitted": "auto-replied"}), 15),
    ],
)
def test_reply_times_need_five_real_answers_and_two_weeks(steps, since):
    assert waiting(*steps, since=since)["at"][8:10] == "04"


def test_someone_answered_quickly_is_offered_as_a_priority():
    steps = [
        *exchanges(5, TOM, DANA),
        *running_since(15),
        step("01 08:10", say="edit {memory} my editor"),
    ]
    with played(*steps, start="2027-02-15T07:00", end="01 08:20") as player:
        assert player.stage.lines[-1].text == "Kept. Tom is a priority (my editor)"
        assert player.stage.runtime.store.people.get("tom@becker.example").weight == 1.3


WEEKEND = [step("04 15:00", machine="asleep"), step("08 08:30", machine="awake")]


@pytest.mark.parametrize(
    ("steps", "told"),
    [
        (
            [],
            "Last week: promises that ran late 1; still open with Priya\n",
        ),
        (
            [step("04 14:10", say="done {m1}")],
            "promises kept 1; you acted on 2 of my messages",
        ),
        (
            [mail("04 16:00", "m2", DANA, PRIYA, "Here is the quote.", reply_to="m1")],
            "promises kept 1",
        ),
    ],
)
def test_mondays_first_digest_looks_back_even_after_a_sleep(steps, told):
    lines = play(PROMISE, *steps, *WEEKEND, start="04 07:00", end="09 09:00")
    assert timeline(lines, "week") == ["08 08:30 digest"]
    assert told in lines[-1]["text"]


def test_a_week_in_which_nothing_happened_has_no_account():
    assert play(*WEEKEND, start="04 14:00", end="08 09:00") == []


def test_a_pass_is_whole_or_nothing_and_runs_once(monkeypatch):
    wish = mail("01 07:30", "w", DANA, TOM, "Happy birthday, Tom!")
    with played(*polls(1), wish, end="01 09:00") as player:
        stage, runtime = player.stage, player.stage.runtime
        stage.now += timedelta(days=30)
        before = list(runtime.store.connection.iterdump())
        shown = passes.run_pass(runtime, dry_run=True)
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr(learn, "look_back", lambda *_: 1 / 0)
            passes.run_pass(runtime)
        assert list(runtime.store.connection.iterdump()) == before
        assert "tom@becker.example counts 95%: 1 dropped" in shown.changes
        assert passes.run_pass(runtime) == shown == runtime.store.dream_log.latest()
        assert passes.run_pass(runtime) is None
