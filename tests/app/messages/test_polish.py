"""A model may reword a nudge, and nothing more."""

import pytest

from hermes_proactive.app.messages.polish import polish
from hermes_proactive.replay.play import staged
from tests.support.week import PROMISE, scenario, step

QUOTE = "“I'll send you the revised quote by Thursday.”"
GOOD = f"Priya expects this today: {QUOTE}"


class Model:
    def __init__(self, answer):
        self.answer, self.prompts = answer, []

    def complete(self, prompt):
        self.prompts.append(prompt)
        return self.answer


@pytest.fixture
def player():
    with staged(
        scenario(PROMISE, start="04 13:50", end="04 14:01", digest={"at": "20:00"})
    ) as player:
        yield player


def nudge(player, model):
    player.stage.runtime.open_model = lambda _: model
    player.play()
    return player.stage.lines[-1].text


def test_a_faithful_wording_goes_out_with_our_hints(player):
    model = Model(GOOD)
    assert nudge(player, model) == f"{GOOD}\ndone 1 · snooze 1 · draft 1"
    assert len(model.prompts) == 1 and QUOTE in model.prompts[0]


@pytest.mark.parametrize(
    "answer",
    [
        None,
        GOOD.replace("today", "by 18:00 today"),
        GOOD.replace("Priya", "She"),
        GOOD.replace("today", "tomorrow"),
        GOOD.replace("revised", "final"),
        f"{GOOD} Or tomorrow.",
        f"{GOOD} Pay 500.",
        f"{GOOD} See example.org",
        f"{GOOD} MEDIA:notes",
        GOOD * 9,
    ],
)
def test_anything_else_gives_way_to_the_template(player, answer):
    assert nudge(player, Model(answer)).startswith("You promised Priya")


@pytest.mark.parametrize(("answer", "calls"), [(GOOD, 8), (None, 3)])
def test_the_daily_cap_and_the_rest_after_failures(player, answer, calls):
    model, stage = Model(answer), player.stage
    nudge(player, model)
    (posting,) = stage.runtime.store.outbox.in_state("sent")
    for minute in range(2, 20):
        stage.now = stage.now.replace(minute=minute)
        polish(
            stage.runtime,
            posting.message,
            f"You promised Priya this, due today:\n{QUOTE}\ndone 1",
        )
    assert len(model.prompts) == calls


def test_a_message_that_the_chat_keeps_refusing_costs_one_call():
    model, down, up = Model(GOOD), step("04 13:55", channel="down"), step("04 14:50", channel="up")
    with staged(
        scenario(PROMISE, down, up, start="04 13:50", end="04 15:00", digest={"at": "20:00"})
    ) as player:
        assert nudge(player, model).startswith("You promised Priya")
    assert len(model.prompts) == 1
