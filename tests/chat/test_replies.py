"""The replies, on a virtual clock. Item 1 is a promise to Priya, nudged on Thursday at 14:00."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hermes_proactive.app.mode import name_owner, pinned_owner
from hermes_proactive.chat import agent
from hermes_proactive.chat.__main__ import serve
from hermes_proactive.chat.replies import respond
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.pin import Pin
from hermes_proactive.model.replies import Incoming
from tests.support.profile import Profile, run_cli
from tests.support.week import DANA, PRIYA, PROMISE, TOM, event, mail, play, played, step, timeline

THURSDAY = {"start": "04 07:55", "end": "04 14:10"}
REQUEST = mail("01 11:00", "m2", TOM, DANA, "Can you send me the plan?", "Plan")


def say(runtime, text, user="owner", **fields):
    answer = respond(runtime, Incoming(text, "telegram", user, **{"chat_id": user} | fields))
    return answer and "\n".join(answer.parts)


def state(runtime, number=1):
    return runtime.store.items.by_number(number).state


@pytest.fixture
def stage():
    with played(PROMISE, REQUEST, **THURSDAY) as player:
        yield player.stage


@pytest.mark.parametrize(
    "text",
    ["done 99", "book 1 table for two tonight", "draft a poem", "later today I will call her", "1"],
)
def test_talk_that_looks_like_a_reply_goes_to_the_agent(stage, text):
    assert say(stage.runtime, text) is None


def test_a_bare_verb_needs_a_quotation_or_an_unbroken_half_hour(stage):
    runtime, nudge = stage.runtime, stage.lines[-1]
    assert say(runtime, "done", chatted_at=stage.now.timestamp()) is None
    assert (
        say(runtime, "done", quoted_id="555", quoted_text="Something that the agent said") is None
    )
    stage.now += timedelta(minutes=21)
    assert say(runtime, "done") is None
    why = say(runtime, "why", quoted_id=str(len(stage.lines)))
    assert "revised quote" in why and "revised quote" in nudge.text
    stage.now += timedelta(hours=3)
    assert "Priya" in say(runtime, "done", quoted_id="556", quoted_text=why)
    assert state(runtime) == "settled"


def test_it_asks_which_and_takes_a_number(stage):
    runtime = stage.runtime
    say(runtime, "/nudge")
    assert say(runtime, "snooze 2h").startswith("Which")
    assert "16:10" in say(runtime, "2")
    assert (state(runtime), state(runtime, 2)) == ("open", "snoozed")


def test_a_bare_verb_after_a_meeting_prep_means_its_loop():
    meeting = event("01 09:00", "e1", "Review", "02 11:00", "02 12:00", guests=[PRIYA])
    lines = play(PROMISE, meeting, step("02 10:35", say="done"), start="02 10:00", end="02 10:40")
    assert [[item["kind"] for item in line["items"]] for line in lines] == [
        ["meeting_prep"],
        ["promise"],
    ]


def test_undo_takes_back_one_message_at_a_time(stage):
    runtime = stage.runtime
    before = (
        runtime.store.items.open(),
        runtime.store.people.all(),
        runtime.store.mode,
        runtime.settings,
    )
    texts = [
        "snooze 1 friday",
        "mute 2",
        "done 1\n/nudge pause 2h",
        "/nudge timezone new york",
        "/nudge add tea 5pm",
    ]
    for text in texts:
        say(runtime, text)
    assert runtime.settings.timezone == "America/New_York"
    assert runtime.store.people.get("tom@becker.example").muted
    assert all(say(runtime, "/nudge undo").startswith("Took back") for _ in texts)
    assert (
        runtime.store.items.open(),
        runtime.store.people.all(),
        runtime.store.mode,
        runtime.settings,
    ) == before
    assert "nothing" in say(runtime, "/nudge undo")


def test_undo_does_not_reopen_what_the_mail_has_settled_since():
    kept = mail(
        "04 09:00",
        "m9",
        DANA,
        PRIYA,
        "Here is the revised quote.",
        "Re: Website quote",
        reply_to="m1",
    )
    steps = step("04 08:30", say="done {m1}"), kept, step("04 09:30", say="/nudge undo")
    assert timeline(play(PROMISE, *steps, **THURSDAY)) == [
        "04 08:00 digest",
        "04 08:30 answer",
        "04 09:30 answer",
    ]


def test_a_plain_snooze_returns_in_tomorrows_digest():
    lines = play(PROMISE, step("04 08:30", say="snooze {m1}"), start="04 07:55", end="05 09:00")
    assert timeline(lines) == ["04 08:00 digest", "04 08:30 answer", "05 08:00 digest"]


@pytest.mark.parametrize(
    "text", ["snooze 1 banana", "/nudge add tea yesterday", "/nudge add 5pm", "/nudge pause a bit"]
)
def test_a_missing_time_is_asked_for_and_changes_nothing(stage, text):
    before = stage.runtime.store.items.open()
    assert say(stage.runtime, text).startswith("When?")
    assert stage.runtime.store.items.open() == before and not stage.runtime.store.mode.paused_until


def test_a_pause_of_days_keeps_the_time_of_day(stage):
    say(stage.runtime, "/nudge pause 3 days")
    assert stage.runtime.store.mode.paused_until == stage.now + timedelta(days=3)
    say(stage.runtime, "/nudge resume")
    assert stage.runtime.store.mode.paused_until is None


def test_the_rest_of_a_digest_is_shown_once():
    asks = [
        mail("01 11:00", f"r{n}", TOM, DANA, "Can you send me the plan?", f"Plan {n}")
        for n in range(9)
    ]
    digest, more = play(
        *asks, step("04 08:05", say="/nudge more"), start="04 07:55", end="05 09:00"
    )
    assert (len(digest["items"]), len(more["items"])) == (7, 2)
    assert not [item for item in more["items"] if item in digest["items"]]


def test_drop_old_clears_only_the_backlog():
    old = mail("2027-02-17T10:00", "m0", TOM, DANA, "Can you send me the budget?", "Budget")
    with played(old, PROMISE, start="04 07:00", end="04 07:01") as player:
        runtime = player.stage.runtime
        assert "1" in say(runtime, "/nudge drop old")
        assert [item.title for item in runtime.store.items.open()] == ["Website quote"]


def test_the_inbox_has_sections_and_admits_a_stale_source(stage):
    stage.now += timedelta(hours=1)
    text = say(stage.runtime, "/nudge")
    assert (
        text.index("Decisions") < text.index("Tom") < text.index("To resume") < text.index("Priya")
    )
    assert "not up to date" in text


def test_a_placeholder_resolves_before_the_next_sync():
    ask = mail("04 09:01", "m2", TOM, DANA, "Can you send me the plan?")
    (line,) = play(ask, step("04 09:02", say="drop {m2}"), start="04 09:00", end="04 09:03")
    assert line["items"][0]["about"] == ["m2"]


def test_the_agent_is_briefed_and_its_changes_are_its_own(stage):
    runtime = stage.runtime
    assert "today at 14:00: 1  Due today, you promised Priya" in agent.briefing(runtime)
    agent.act(runtime, "done", 1, "")
    assert runtime.store.items.by_number(1).closed_by == "agent"
    say(runtime, "/nudge undo")
    assert state(runtime) == "open"
    for verb, number in (("go", None), ("on", None), ("keep", 1), ("done", 99), ("done", None)):
        with pytest.raises(Problem):
            agent.act(runtime, verb, number, "KX4821")
    stage.now += timedelta(days=2)
    assert agent.briefing(runtime) == ""


def test_a_memory_review_is_the_owners_and_can_be_undone():
    wish = mail("02 09:00", "b", DANA, PRIYA, "Happy birthday, Priya!", "Happy birthday")
    with played(wish, start="02 08:00", end="03 08:05") as player:
        runtime = player.stage.runtime
        (memory,) = runtime.store.items.open("memory")
        agent.act(runtime, "done", memory.number, "")
        assert state(runtime, memory.number) == "open"
        say(runtime, f"done {memory.number}")
        assert state(runtime, memory.number) == "settled"
        say(runtime, "/nudge undo")
        assert state(runtime, memory.number) == "open"


@pytest.mark.parametrize("language", ["fr", "ko", "zh"])
def test_every_answer_is_worded_in_each_language(language):
    texts = [
        "done 1",
        "done 1",
        "mute 2",
        "/nudge undo",
        "/nudge undo",
        "snooze 1",
        "snooze 1 x",
        "keep 1",
        "drop 1 9",
    ]
    verbs = [
        "",
        "help",
        "done",
        "on",
        "pause",
        "pause 2h",
        "resume",
        "timezone",
        "more",
        "drop old",
        "add tea 5pm",
    ]
    with played(PROMISE, REQUEST, start="04 09:00", end="04 09:01", language=language) as player:
        assert all(
            say(player.stage.runtime, text) for text in texts + [f"/nudge {verb}" for verb in verbs]
        )


def test_on_pins_only_the_private_home_chat(tmp_path):
    with Profile(tmp_path, active=False, channel="telegram").runtime() as runtime:
        assert "private" in say(runtime, "/nudge on", chat_id="-9", home_chat="-9", private=False)
        assert "--owner guest" in say(runtime, "/nudge on", "guest", home_chat="owner")
        assert "/nudge on" in say(runtime, "/nudge", home_chat="owner")
        assert not pinned_owner(runtime.store) and not runtime.store.mode.active
        say(runtime, "/nudge on", home_chat="owner")
        assert (
            pinned_owner(runtime.store) == Pin("telegram", "owner", "owner")
            and runtime.store.mode.active
        )
        assert say(runtime, "/nudge on", "guest", home_chat="guest") is None
        assert "/nudge on" in say(runtime, "/nudge", chat_id="elsewhere")
        elsewhere = replace(Incoming("/nudge", "telegram", "owner", "owner"), platform="discord")
        assert respond(runtime, elsewhere) is None


def test_a_named_owner_is_obeyed_from_their_first_private_message(tmp_path):
    with Profile(tmp_path).runtime() as runtime:
        name_owner(runtime, "telegram", "owner")
        assert say(runtime, "/nudge help", chat_id="c1")
        assert pinned_owner(runtime.store).chat_id == "c1"


def test_the_commands_for_the_agent(tmp_path):
    Profile(tmp_path)
    assert "call the bank" in run_cli("item", "add", "call the bank", "tomorrow", "15:30").stdout
    (line,) = map(json.loads, run_cli("list", "--json").stdout.splitlines())
    assert (line["number"], line["kind"], line["section"]) == (1, "reminder", "resume")
    assert run_cli("list").stdout.startswith("To resume\n1  Reminder")
    assert run_cli("item", "done", "2").exit_code == run_cli("item", "done").exit_code == 1
    run_cli("item", "done", "1")
    assert run_cli("list", "--json").stdout == ""


@pytest.mark.parametrize(
    "text", ["book 2 tickets", "book 1 cab at 5pm", "remove 1 item", "预约2个人", "go 2027"]
)
def test_our_verb_and_number_before_other_words_are_talk(stage, text):
    assert say(stage.runtime, text) is None


def test_it_asks_which_even_when_one_of_two_has_closed(stage):
    say(stage.runtime, "/nudge")
    agent.act(stage.runtime, "done", 1, "")
    assert say(stage.runtime, "done").startswith("Which") and state(stage.runtime, 2) == "open"


def test_a_number_answers_which_when_no_item_was_shown(stage):
    stage.now += timedelta(hours=1)
    assert say(stage.runtime, "/nudge done").startswith("Which")
    assert "Priya" in say(stage.runtime, "1")


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("/nudge timezone Mars", "don't know that zone"),
        ("cancel 1", "Try: drop 1"),
        ("done 1\n" * 51, "too much"),
    ],
    ids=["zone", "cancel", "long"],
)
def test_what_cannot_be_done_is_said_plainly(stage, text, answer):
    assert answer in say(stage.runtime, text) and state(stage.runtime) == "open"


def test_whatever_follows_the_prefix_is_answered(stage):
    verbs = st.sampled_from(
        ["add", "pause", "timezone", "go", "snooze 1", "book 1", "move 1", "remove 1", "draft 2"]
    )
    words = st.sampled_from(
        [" ", "friday", "12", ":00", "-", "pm", "for ", "h", "9999", "시", "点"]
    ) | st.text(max_size=3)

    @settings(derandomize=True, deadline=None, max_examples=100)
    @given(verbs, st.lists(words, max_size=8))
    def check(verb, rest):
        assert say(stage.runtime, f"/nudge {verb} {''.join(rest)}")

    check()


def test_the_agent_knows_what_small_talk_said():
    desk = step("01 19:00", presence={"app": "code"})
    with played(desk, start="01 18:55", end="01 19:05", companion={"enabled": True}) as player:
        (line,) = player.stage.lines
        heard = {
            "text": "Fine, thanks",
            "platform": "telegram",
            "user_id": "owner",
            "chat_id": "owner",
        }
        assert line.text in serve(player.stage.runtime, {"heard": heard})["briefing"]


def test_a_snooze_into_quiet_hours_names_the_time_at_which_it_really_returns(stage):
    assert "tomorrow at 07:00" in say(stage.runtime, "snooze 1 22:00")
