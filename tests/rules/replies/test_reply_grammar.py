"""Phone typing, in four languages."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hermes_proactive.rules.replies.grammar import LONGEST_REPLY, MOST_STEPS, may_be_ours, parse
from hermes_proactive.rules.wording.phrases import shipped


def read(text):
    return [command[:3] for command in parse(text)]


@pytest.mark.parametrize(
    "text",
    [
        "done 7",
        "Done #7.",
        " DONE 7 thanks!",
        "done: 7 ✅️",
        "/nudge@bot done 7",
        "7 done",
        "C’est fait 7",
        "termine 7",
        "완료 7",
        "7번 완료",
        "완료7",
        "完成7。",
        "完成　７",
    ],
)
def test_done_however_it_is_typed(text):
    assert read(text) == [("done", (7,), "")]


@pytest.mark.parametrize(
    ("text", "numbers", "when"),
    [
        ("snooze 2h", (), "2h"),
        ("snooze 2 hours", (), "2 hours"),
        ("snooze 7 3 days", (7,), "3 days"),
        ("snooze 7 3 pm", (7,), "3 pm"),
        ("snooze 7 15:30", (7,), "15:30"),
        ("snooze 7 15 march", (7,), "15 march"),
        ("snooze 7 2027-03-05", (7,), "2027-03-05"),
        ("snooze 4 6 march 15", (4, 6), "march 15"),
        ("snooze 4, 6 friday.", (4, 6), "friday"),
        ("reporter 7 à 15h", (7,), "à 15h"),
        ("미루기 7 월요일", (7,), "월요일"),
        ("稍后7周五", (7,), "周五"),
    ],
)
def test_a_time_is_not_taken_for_an_item(text, numbers, when):
    assert read(text) == [("snooze", numbers, when)]


@pytest.mark.parametrize("gap", ["\n", "\r\n", ", ", " and "])
def test_several_commands(gap):
    assert read(f"done 4 6{gap}snooze 7 2h") == [("done", (4, 6), ""), ("snooze", (7,), "2h")]


def test_a_draft_is_kept_as_typed():
    body = "10am works，Élise.\n\n  *done 4*\ngo KX4821"
    assert read(f"Draft 7 {body}") == read(f"draft 7:\n{body}") == [("draft", (7,), body)]


@pytest.mark.parametrize(
    "text", ["go KX4821", "Go kx4821.", "go KX 4821", "go KX4821 thanks 👍", "/nudge go kx4821"]
)
def test_a_code_in_any_case(text):
    assert read(text) == [("go", (), "KX4821")]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "yes",
        "ok",
        "why is the sky blue",
        "done 3 things today",
        "go home",
        "go to 2027",
        "sleep on it",
        "/nudges",
        "add 2 eggs",
        "pause",
        "done 4\nand what is the weather?",
        "keeper 1",
        "왜 그래?",
        "为什么天是蓝的",
    ],
)
def test_ordinary_talk_is_no_command(text):
    assert parse(text) == []


@pytest.mark.parametrize("language", ["fr", "ko", "zh"])
def test_each_help_lists_the_same_verbs(language):
    def verbs(language):
        lines = shipped(language)["chat.help"].strip().splitlines()[1:]
        lines[-1] = re.split("[:：]", lines[-1])[1]
        return [
            parse(f"/nudge {part.partition(' 7')[0]}")[0].verb
            for line in lines
            for part in line.split("·")
        ]

    assert verbs(language) == verbs("en") and "help" not in verbs("en")


@given(
    st.lists(
        st.sampled_from(
            ["/nudge", "done", "draft", "snooze", "go", "7", "#", "\n", " ", ",", "İ", "٣"]
        )
    )
)
def test_a_prefixed_text_is_always_ours(words):
    assert parse("/nudge " + "".join(words))


@settings(derandomize=True)
@given(st.sampled_from(["", "done 7", "snooze ", "draft 7 ", "go ", "7"]), st.text())
def test_any_text_is_read_without_an_error_and_the_prefix_keeps_it_ours(start, rest):
    assert all(len(command.text) <= len(start + rest) for command in parse(start + rest))
    assert parse(f"/nudge {start}{rest}")


@pytest.mark.parametrize(
    "text",
    [
        "draft 7 " + "a" * LONGEST_REPLY,
        "/nudge " + "done 7\n" * (MOST_STEPS + 1),
        "done " + " ".join(map(str, range(99))),
    ],
    ids=["characters", "lines", "numbers"],
)
def test_a_reply_past_the_limits_is_refused_whole(text):
    assert [command.verb for command in parse(text)] == ["too_long"]


def test_the_limits_themselves_pass_and_long_talk_stays_talk():
    assert read("draft 7 ".ljust(LONGEST_REPLY, "a"))[0][0] == "draft"
    assert len(parse("done 7\n" * MOST_STEPS)) == MOST_STEPS
    assert parse("why is it so? " * 100_000) == []


@pytest.mark.parametrize("prefix", ["nudge", "Nudge", "!nudge", " /nudge"])
@pytest.mark.parametrize(
    "rest",
    ["", "on", "on!", "help", "done 4", "7", "pause 2h", "add call Tom at 3", "snooze 4 fri"],
)
def test_the_command_needs_no_slash(prefix, rest):
    assert parse(f"{prefix} {rest}") == parse(f"/nudge {rest}") != []


@pytest.mark.parametrize(
    "text",
    [
        "nudge Tom about the invoice",
        "Nudge me tomorrow",
        "nudge on the invoice please",
        "nudge book club about dinner",
        "nudge 3 people for me",
        "nudges are great",
    ],
)
def test_a_sentence_that_begins_with_nudge_is_talk(text):
    assert parse(text) == []


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("Already did this.", ("done", (), "")),
        ("I've already done that", ("done", (), "")),
        ("7 not mine", ("drop", (7,), "")),
        ("C'est déjà fait", ("done", (), "")),
        ("pas pour moi", ("drop", (), "")),
        ("이미 했어요", ("done", (), "")),
        ("不是我的", ("drop", (), "")),
        ("已经做完了", ("done", (), "")),
        ("done 1-3, 6", ("done", (1, 2, 3, 6), "")),
        ("done 1 to 3", ("done", (1, 2, 3), "")),
        ("snooze 1-3 friday", ("snooze", (1, 2, 3), "friday")),
        ("snooze 1 2-3pm", ("snooze", (1,), "2-3pm")),
        ("snooze 1 tomorrow 9:00", ("snooze", (1,), "tomorrow 9:00")),
        ("due 1 on 5 march", ("due", (1,), "on 5 march")),
        ("Tomorrow.", ("snooze", (), "Tomorrow")),
        ("remind me friday at 3pm please", ("snooze", (), "friday at 3pm")),
        ("in an hour", ("snooze", (), "in an hour")),
        ("15:30", ("snooze", (), "15:30")),
        ("demain matin", ("snooze", (), "demain matin")),
        ("다음 주", ("snooze", (), "다음 주")),
        ("don 7", ("done", (7,), "")),
        ("snooez 7 2h", ("snooze", (7,), "2h")),
        ("완뇨 7", ("done", (7,), "")),
        ("due 7 none", ("due", (7,), "none")),
        ("priority 7 off", ("priority", (7,), "off")),
        ("/nudge tomorrow", ("tomorrow", (), "")),
        ("/nudge pasue", ("unknown", (), "pasue")),
        ("done 1-999999999", ("too_long", (1,), "")),
    ],
)
def test_plain_words(text, command):
    assert read(text) == [command]


@pytest.mark.parametrize(
    "text",
    [
        "today",
        "good morning",
        "see you tomorrow",
        "tomorrow I fly to Rome",
        "10/10",
        "I already did the dishes",
        "paid 20",
        "sent 2",
        "not mine to say",
        "all good",
        "done all the laundry",
        "why all",
        "priority 1 is the launch",
        "craft 2 emails",
        "nudge Tom",
        "明天天气怎么样",
        "내일 날씨",
    ],
)
def test_talk_with_our_plain_words_is_no_command(text):
    assert parse(text) == []


def test_a_guess_needs_our_message_before_it():
    for text in ("dnoe 7", "tomorrow", "already did this", "done all"):
        assert may_be_ours(parse(text), {7}, in_context=True)
        assert not may_be_ours(parse(text), {7}, in_context=False)
