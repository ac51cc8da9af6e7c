"""The examples in the patterns and in each language's `words/booking.toml`."""

from datetime import UTC, datetime, timedelta

import pytest

from hermes_proactive.app.world.owner import owner_of
from hermes_proactive.model.settings import Settings
from hermes_proactive.rules.actions.typed import naming_words, take_length, typed_time
from hermes_proactive.rules.schedule import Schedule


@pytest.mark.parametrize(
    ("typed", "start", "minutes"),
    [
        ("friday 14:00 for 2 hours", "friday 14:00", 120),
        ("14:00 for an hour", "14:00", 60),
        ("14:00 45 min", "14:00", 45),
        ("2pm 1h", "2pm", 60),
        ("2-3pm", "2:00pm", 60),
        ("11-1pm", "11:00", 120),
        ("11am until 1pm", "11:00am", 120),
        ("from 14:00 to 15:30", "14:00", 90),
        ("14h pendant une heure", "14h", 60),
        ("14h pendant 45 mn", "14h", 45),
        ("de 14h à 15h30", "14h", 90),
        ("2시부터 3시까지", "2시", 60),
        ("2点到3点", "2点", 60),
    ],
)
def test_a_length_or_an_end_is_taken_out_and_the_start_stays(typed, start, minutes):
    rest, length = take_length(typed)
    assert (rest.strip(), length) == (start, timedelta(minutes=minutes))


@pytest.mark.parametrize("typed", ["friday read chapters 3-4", "2027-03-04 14:00", "for Tom"])
def test_other_numbers_are_no_length(typed):
    assert take_length(typed) == (typed, None)


def test_small_words_and_numbers_name_no_event():
    assert naming_words("the Dentist to 16:00 pour la revue") == ["dentist", "revue"]


@pytest.mark.parametrize(
    ("text", "is_exact"),
    [
        ("friday 14:00 for 3 meetings", True),
        ("friday 14:00 for 2 houses", True),
        ("friday 14:00 for 2 months", False),
        ("friday 14:00 for a week", False),
        ("vendredi 14h pendant 2 mois", False),
    ],
)
def test_only_hours_and_minutes_are_a_length(text, is_exact):
    settings = Settings(me="dana@example.com", timezone="UTC")
    monday = datetime(2027, 3, 1, 9, tzinfo=UTC)
    typed = typed_time(text, None, Schedule(settings), owner_of(settings), monday)
    assert typed.start == datetime(2027, 3, 5, 14, tzinfo=UTC)
    assert (typed.length.seconds, typed.is_exact) == (30 * 60, is_exact)
