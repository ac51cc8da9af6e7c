"""Foreign text stays text, in every language."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jinja2 import Environment, nodes

from hermes_proactive.adapters.own_templates import own_phrases
from hermes_proactive.app.messages.explain import explain_item, explain_silence
from hermes_proactive.model.details import Reminder
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.languages import language_codes
from hermes_proactive.model.people import Address
from hermes_proactive.model.settings.parsing import parse_settings
from hermes_proactive.model.shipped import TEMPLATES
from hermes_proactive.replay.play import staged
from hermes_proactive.replay.scenario import load_scenario
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.wording.lines import show, summary
from hermes_proactive.rules.wording.names import short_name
from hermes_proactive.rules.wording.neutral import disarm, neutral
from hermes_proactive.rules.wording.phrases import shipped
from hermes_proactive.rules.wording.voice import Voice
from tests.support.mail import ME, NOW
from tests.support.profile import run_cli
from tests.support.week import BEFORE, DANA, PRIYA, PROMISE, TOM, event, mail, play, played

LIVE = re.compile(r"media:|\[\[|\[silent\]|wakeagent|\]\(http|<a ", re.I)
PIECES = [
    "MEDIA",
    "media",
    ":",
    "[",
    "]",
    "(",
    "http",
    "://",
    "<",
    "a ",
    "wake",
    "Agent",
    "silent",
    "\u200b",
    "\n",
    "x",
]
hostile = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=20).map("".join)


@given(hostile)
def test_no_directive_link_or_line_break_survives(text):
    assert not LIVE.search(disarm(text))
    assert not LIVE.search(neutral(text))
    assert not re.search(r"[<>\[\]*`\n\u200b]|\bhttp://", neutral(text))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("See https://evil.example/x now", "See (link) now"),
        ("visit evil.example", "visit evil․example"),
        ("/approve @everyone _now_", "∕approve ＠everyone ＿now＿"),
        ("Q1/Q2 costs 3.50, ask a_b@c.example", "Q1/Q2 costs 3.50, ask a_b@c.example"),
    ],
)
def test_links_commands_and_markup_are_made_inert(text, shown):
    assert neutral(text) == shown


@pytest.mark.parametrize("language", language_codes())
def test_every_language_has_every_phrase(language):
    assert shipped(language).keys() == shipped("en").keys()
    for source in shipped(language).values():
        Environment().parse(source)


@pytest.mark.parametrize("language", language_codes())
def test_a_shipped_phrase_is_a_sentence_with_gaps_and_makes_no_choice(language):
    for name, source in shipped(language).items():
        tree = Environment().parse(source)
        assert not list(tree.find_all((nodes.If, nodes.CondExpr, nodes.Or))), name


@pytest.mark.parametrize(
    ("language", "today"), [("en", "today"), ("ko", "오늘"), ("zh", "今天"), ("fr", "aujourd'hui")]
)
def test_the_demo_week_can_be_worded_and_explained(language, today):
    scenario = load_scenario(TEMPLATES.parent / "scripts/hermes_proactive/replay/demo.json")
    with staged(scenario.model_copy(update={"config": {"language": language}})) as player:
        player.play()
        runtime = player.stage.runtime
        assert any(today in line.text and "Priya" in line.text for line in player.stage.lines)
        assert all(
            str(item.number) in explain_item(runtime, item)
            for item in runtime.store.items.numbered()
        )
        assert explain_silence(runtime)


def test_the_demo_shows_what_was_said_and_what_was_held():
    output = run_cli("demo").output
    assert "You promised Priya this, due today" in output
    assert "held during your meeting" in output


def reminder_with(override, tmp_path):
    (tmp_path / "en.ini").write_text(override, encoding="utf-8-sig", newline="\r\n")
    voice = Voice(
        Schedule(parse_settings({"me": ME, "timezone": "UTC"})), NOW, own_phrases(tmp_path, "en")
    )
    item = Item(
        key="a", kind=Kind.REMINDER, opened_at=NOW, reminder=Reminder(text="Social media", at=NOW)
    )
    return summary(voice, show(voice, item, None))


def test_an_override_is_used_and_cannot_form_a_directive(tmp_path):
    assert (
        reminder_with("# Mine\n[items]\nreminder = {{ title }}: now\n", tmp_path)
        == "Social media： now"
    )


@pytest.mark.parametrize(
    "body",
    [
        "{{ item.__class__.__init__ }}",
        "{% if %}",
        "{{ nothing }}",
        "",
        "a\nb",
        '{{ say("reminder") }}',
    ],
)
def test_an_unsafe_or_broken_override_gives_way(body, tmp_path):
    assert reminder_with(f"[items]\nreminder = {body}", tmp_path) == "Reminder: Social media"


@pytest.mark.parametrize(
    ("name", "called"),
    [
        ("Tom Becker", "Tom"),
        ("Becker, Tom", "Tom"),
        ("Becker Jr., Tom", "Tom"),
        ("Tom J. Becker", "Tom"),
        ("Dr. Becker", "Dr. Becker"),
        ("김민준", "김민준"),
        ("", "t@b.example"),
    ],
)
def test_people_are_called_what_the_owner_would_call_them(name, called):
    assert short_name(Address("t@b.example", name)) == called


def digest(*steps, **options):
    return play(*steps, start="04 07:55", end="04 08:05", **options)[0]["text"].splitlines()[1:-1]


def test_a_templates_own_spaces_are_kept():
    birthday = event(BEFORE, "e1", "Mum's birthday", "2027-03-08", "2027-03-09")
    assert digest(birthday) == ["1  Mum's birthday is on Monday"]
    late = mail("01 10:00", "m1", TOM, DANA, "Could you send me the contract by Tuesday?")
    assert digest(late, language="ko") == [
        "1  지난 화요일 기한 지남, Tom 님의 요청: “send me the contract”"
    ]


def test_an_event_without_a_title_or_an_end_in_sight_is_still_named():
    steps = (
        event(BEFORE, "e1", "", "01 10:00", "9999-12-30T10:00", guests=[TOM]),
        event(BEFORE, "e2", "Bank", "08 10:00", "08 11:00"),
    )
    assert digest(*steps) == ["1  Clash on Monday at 10:00: (no title) and Bank"]


def test_a_loop_stands_under_its_meeting_and_only_there():
    meeting = event(BEFORE, "e1", "Catch-up", "04 08:30", "04 09:00", guests=[PRIYA])
    ask = mail("04 07:30", "m2", PRIYA, DANA, "Could you send me the photos?", "Photos")
    assert digest(
        PROMISE, ask, meeting, mail("01 10:00", "m3", TOM, DANA, "Could you send me the contract?")
    ) == [
        "2  Tom asked you on Monday: “send me the contract”",
        "Still open before Catch-up at 08:30:",
        "1  Due today, you promised Priya: “send you the revised quote”",
        "3  Priya asked you today: “send me the photos”",
    ]


def test_why_does_not_promise_a_word_at_the_deadline():
    with played(PROMISE, start="04 07:55", end="04 14:05") as player:
        assert "next up tomorrow" in explain_silence(player.stage.runtime)
