"""What raises and lowers a loop's confidence, and what the shipped weights may hold."""

import pytest

from hermes_proactive.model.languages import read_table
from hermes_proactive.model.loops import CONFIDENT, WORTH_A_LINE
from hermes_proactive.rules import linear
from hermes_proactive.rules.loops.history import HistoryInMemory
from hermes_proactive.rules.loops.tracking import find_loops
from hermes_proactive.rules.reading import phrasing
from hermes_proactive.rules.reading.languages import language
from hermes_proactive.rules.reading.reader import read
from hermes_proactive.rules.reading.text import for_cues
from tests.rules.reading.samples import DANA, OWNER, THREADS, TOM, exchange, fold, mail
from tests.support.week import mail as mail_step
from tests.support.week import play, timeline

CROWD = [DANA, *(f"person{number}@example.org" for number in range(12))]
ASK = "Could you look over the plan?"


def confidence(letters):
    return max((loop.confidence for loop in fold(letters)), default=0)


def test_a_request_to_a_crowd_counts_less_than_one_to_the_owner_alone():
    alone, crowd = (confidence([read(mail(ASK, TOM, to), OWNER)]) for to in ([DANA], CROWD))
    assert crowd < CONFIDENT <= alone


def test_a_chase_raises_it():
    asked = read(mail(ASK, TOM, CROWD), OWNER)
    chased = read(mail("Dana, any news on the plan?", number=1), OWNER)
    assert confidence([asked, chased]) > confidence([asked])


def test_what_an_unknown_desk_asks_for_is_not_said():
    letters = [read(mail(ASK, "Larch & Loom <hello@larchloom.example>"), OWNER)]
    loops = find_loops(letters, OWNER, HistoryInMemory(letters, OWNER))
    assert all(loop.confidence < WORTH_A_LINE for loop in loops)


def test_a_doubtful_loop_is_said_once_and_a_confident_one_again():
    days = []
    for to in ([DANA], CROWD):
        lines = play(mail_step("01 10:00", "ask", TOM, to, ASK), end="10 09:00")
        days.append(timeline(lines, "reply_owed"))
    assert days == [["03 08:00 digest", "10 08:00 digest"], ["03 08:00 digest"]]


def test_a_long_thread_opens_and_closes_every_loop():
    chatter = [(TOM, "Which room is it in?"), (DANA, "The big one.")] * 60
    loops = fold(exchange(*chatter))
    assert [loop.open for loop in loops] == [False] * 60


@pytest.mark.parametrize("model", ["request_in_en", "promise_in_en"])
def test_every_weighed_word_is_also_in_the_invented_mail_in_lower_case(model):
    invented = " ".join(path.read_text("utf-8") for path in THREADS.glob("*.jsonl"))
    names = linear.read_weights(model)
    weighed = [name for name in names if name.startswith((phrasing.WORD, phrasing.PAIR))]
    words = {word for name in weighed for word in name.split()[1:] if word[0].isalpha()}
    assert len(words) > 100
    assert [word for word in words if word not in invented and not word.startswith("i'")] == []


def test_each_sign_matches_its_example():
    cues = language("en")
    for entries in read_table(cues.folder / "signs.toml").values():
        for entry in entries:
            assert entry["means"]
            assert cues.compile([entry]).search(for_cues(entry["example"])), entry
