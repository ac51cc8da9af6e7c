"""What is skipped beside good mail and calendars is mentioned once, and denies an all-clear."""

from datetime import timedelta

import pytest

from hermes_proactive.app.messages.explain import explain_silence
from tests.support.mail import NOW, raw_mail
from tests.support.profile import Profile

EMPTY = "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nEND:VCALENDAR\r\n"


def with_calendars(tmp_path, **config):
    (tmp_path / "cal").mkdir()
    (tmp_path / "cal" / "home.ics").write_text(EMPTY)
    (tmp_path / "cal" / "work.ics").write_bytes(b"\0\1\2")
    return Profile(
        tmp_path, sources=[{"type": "calendar", "path": str(tmp_path / "cal")}], **config
    )


def said_by(profile, *hours):
    for hour in hours:
        profile.now = NOW + timedelta(hours=hour)
        profile.run("sync")
    return profile.sent


def why(profile):
    with profile.runtime() as runtime:
        return explain_silence(runtime)


@pytest.mark.parametrize(
    ("language", "words"),
    [("en", "can't be read"), ("fr", "illisible"), ("ko", "읽을 수 없"), ("zh", "读不了")],
)
def test_a_calendar_file_is_mentioned_once(tmp_path, language, words):
    profile = with_calendars(tmp_path, language=language)
    assert said_by(profile, 0, 1) == []
    assert words in why(profile)
    (notice,) = said_by(profile, 2, 3, 27, 51)
    assert words in notice


def test_one_that_is_mended_before_morning_is_never_mentioned(tmp_path):
    profile = with_calendars(tmp_path)
    said_by(profile, 9, 12)
    assert "Nothing is open." not in why(profile)
    (tmp_path / "cal" / "work.ics").write_text(EMPTY)
    assert said_by(profile, 13, 24) == []
    assert "Nothing is open." in why(profile)


def test_later_mail_is_mentioned_too_but_not_on_the_same_day(tmp_path):
    profile = Profile(tmp_path)
    profile.maildir.add(raw_mail("fine", "For your information."))
    for name, hours, notices in [("a", (0, 2), 1), ("b", (3, 6), 1), ("c", (24, 27, 52), 2)]:
        (tmp_path / "mail" / "cur" / name).write_bytes(b"\0\1\2")
        assert len(said_by(profile, *hours)) == notices
