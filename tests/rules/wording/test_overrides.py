"""Phrases that owners wrote for the first release keep working, and keep taking effect."""

from datetime import timedelta

import pytest

from hermes_proactive.adapters.own_templates import own_phrases, read_prompt
from hermes_proactive.model.settings import Settings
from hermes_proactive.replay.play import staged
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.wording.voice import Voice
from tests.support.mail import ME, NOW
from tests.support.week import PROMISE, scenario

RELEASED_NAMES = {
    "time": "weekday date heading day when",
    "items": "name subject deadline promise reply_owed waiting untitled conflict invite"
    " meeting_changed meeting_prep occasion reminder",
    "messages": "digest line several loop single",
    "chat": "done drop mute snooze when clear add pause resume timezone no_zone too_long undo on"
    " private closed no_item which stale more help section unfit nothing",
    "why": "item silence until snoozed closed_source closed_gone closed_resolved closed_settled"
    " closed_dropped closed_expired",
    "notices": "source_down source_login source_back settings_broken",
    "actions": "notice verb heading mail event approve by_hand unproven prepared result when unfit"
    " unshowable held cancelled refused changed unread title body",
    "dream": "date claim title memory kept dropped how week",
    "companion": "back_home late_night new_app topic_habit topic_diary sleep",
    "setup": "welcome",
}


def voice(overrides):
    return Voice(Schedule(Settings(me=ME, timezone="UTC")), NOW, overrides)


def said_with(override):
    """The digest and the last call for one promise."""
    with staged(scenario(PROMISE, start="04 07:55", end="04 14:01")) as player:
        folder = player.stage.runtime.home.templates
        folder.mkdir()
        (folder / "en.ini").write_text(override, encoding="utf-8-sig", newline="\r\n")
        player.play()
        return [line.text for line in player.stage.lines]


@pytest.mark.parametrize("topic", RELEASED_NAMES)
def test_every_released_name_can_be_said_and_overridden(topic):
    for name in RELEASED_NAMES[topic].split():
        phrase = f"{topic}.{name}"
        assert voice({}).knows(phrase)
        assert voice({phrase: "Mine"}).say(phrase) == "Mine"


def test_whole_phrases_with_their_own_conditions_replace_every_variant():
    digest, nudge = said_with(
        """
[items]
promise =
\t{% if doubtful %}Perhaps {{ who }}?
\t{%- elif due %}{{ say("deadline") }}, for {{ who }}{% endif %} {{ say("subject") }}

[messages]
several =
\t{% for line in lines %}
\t{{ line }}!
\t{% endfor %}
\t{{ more }} left, {{ kinds|join }}
loop = {{ summary }} / {{ clock(deadline) }} / {{ item.number }}
"""
    )
    promise = "Due today, for Priya “send you the revised quote”"
    assert digest == f"Thursday 4 March\n1  {promise}!\n0 left, promise"
    assert nudge == f"{promise} / 17:00 / 1"


def test_an_overridden_part_shows_in_the_shipped_sentences_that_use_it():
    digest, _ = said_with(
        """
[time]
weekday = {{ "Mo Tu We Th Fr Sa Su".split()[date.weekday()] }}
day = in {{ ahead }} days
[items]
subject = on {{ say("quoted") }}
quoted = '{{ title|short(8) }}'
deadline = {{ "Late" if overdue else "Wanted" }} {{ when(due) }}
"""
    )
    assert digest.splitlines()[:2] == [
        "Th 4 March",
        "1  Wanted in 0 days, you promised Priya: on 'Website…'",
    ]


def test_one_variant_can_be_overridden_alone():
    mine = voice({"time.day-today": "this very day"})
    assert mine.day(NOW) == "this very day"
    assert mine.day(NOW + timedelta(days=1)) == "tomorrow"


def test_a_shipped_phrase_takes_the_values_that_an_override_gives_it():
    mine = voice({"chat.on": '{{ say("time.date", date={"month": 3, "day": 9}) }}'})
    assert mine.say("chat.on") == "9 March"


@pytest.mark.parametrize("content", [b"no section", b"[items]\nreminder = a\nb", b"\xff\xfe["])
def test_a_file_that_cannot_be_read_overrides_nothing(content, tmp_path):
    (tmp_path / "en.ini").write_bytes(content)
    assert own_phrases(tmp_path, "en") == {}


def test_the_owners_prompt_comes_first(tmp_path):
    assert read_prompt(tmp_path, "nudge.txt").startswith("Reword the note")
    (tmp_path / "prompts").mkdir()
    (tmp_path / "prompts" / "nudge.txt").write_text("Be brief.", encoding="utf-8-sig")
    assert read_prompt(tmp_path, "nudge.txt") == "Be brief."
