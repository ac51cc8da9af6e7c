"""A clock that is wrong for a while loses nothing and repeats nothing."""

from datetime import timedelta

import pytest

from hermes_proactive.model.details import Reminder
from hermes_proactive.model.items import Actor, Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.replay.play import staged
from hermes_proactive.rules.schedule import DAY, minutes
from tests.support.mail import ME, NOW, raw_mail
from tests.support.profile import Profile
from tests.support.week import scenario, step

pytestmark = pytest.mark.faults

HOUR = timedelta(hours=1)
THURSDAY_DIGEST = NOW + 3 * DAY - 5 * HOUR
LAST_CALL = NOW + 3 * DAY + HOUR
REMINDER = NOW + DAY
NEXT_YEAR = NOW + 365 * DAY


@pytest.fixture
def unread(tmp_path):
    """A profile that has never run, with a request that is due on Thursday."""
    profile = Profile(tmp_path)
    profile.maildir.add(raw_mail("hello", "Thanks.", sender=ME, to="priya@example.org"))
    profile.maildir.add(raw_mail("ask", "Could you send the quote by Thursday?"))
    return profile


@pytest.fixture
def profile(unread):
    """On Monday, with that request and a reminder for Tuesday."""
    reminder = Reminder(text="pay the tax", at=REMINDER)
    item = Item(key="reminder:tax", kind=Kind.REMINDER, opened_at=NOW, reminder=reminder)
    with unread.runtime() as runtime:
        runtime.store.items.save(item, Actor.OWNER, "add", NOW)
    assert visit(unread, NOW) == []
    return unread


def visit(profile, *moments):
    """Run the jobs at each moment. Returns what they sent."""
    before = len(profile.sent)
    for profile.now in moments:
        profile.run("sync", "dream", "gate", "deliver")
    return profile.sent[before:]


def assert_all_comes_on_time(profile):
    (reminder,) = visit(profile, REMINDER)
    assert "pay the tax" in reminder
    (digest,) = visit(profile, THURSDAY_DIGEST)
    assert "Priya" in digest
    (last_call,) = visit(profile, LAST_CALL)
    assert "send the quote" in last_call


@pytest.mark.parametrize(
    "wrong",
    [
        [REMINDER],
        [THURSDAY_DIGEST, LAST_CALL],
        [NOW + 31 * DAY],
        [NEXT_YEAR, NEXT_YEAR + DAY],
    ],
    ids=["a-day", "the-due-day", "a-month", "a-year"],
)
def test_a_clock_that_was_ahead_has_used_up_nothing(profile, wrong):
    assert visit(profile, *wrong)
    assert visit(profile, NOW + minutes(10)) == []
    assert_all_comes_on_time(profile)


def test_nor_has_one_that_was_ahead_after_downtime(profile):
    assert visit(profile, LAST_CALL)
    assert visit(profile, NOW + 5 * HOUR) == []
    assert_all_comes_on_time(profile)


def test_mail_that_is_read_while_the_clock_is_ahead_is_kept(profile):
    body = "Could you send the plan by 17:00 today?"
    profile.maildir.add(raw_mail("plan", body, subject="Plan", sent_at=NOW + minutes(2)))
    visit(profile, NOW + 31 * DAY, NOW + minutes(10))
    (last_call,) = visit(profile, NOW + 2 * HOUR)
    assert body in last_call


def test_a_first_sync_with_the_clock_ahead_makes_no_mail_look_old(unread):
    assert visit(unread, NEXT_YEAR, NOW) == []
    assert len(visit(unread, THURSDAY_DIGEST, LAST_CALL)) == 2


def test_a_repeating_reminder_keeps_its_turns():
    with staged(
        scenario(step("01 09:00", say="/nudge add water plants every day 18:00"))
    ) as player:
        stage = player.stage
        monday = stage.scenario.utc(stage.scenario.start) + 2 * HOUR
        for stage.now in (monday, monday + 9 * DAY, monday + minutes(5)):
            player.minute()
        stage.lines.clear()
        for stage.now in (monday + 9 * HOUR, monday + DAY + 9 * HOUR):
            player.minute()
        assert [line.text.count("water plants") for line in stage.lines] == [1, 1]


def test_what_was_due_anyway_is_not_said_again(profile):
    assert "pay the tax" in visit(profile, NOW + 31 * DAY)[0]
    assert visit(profile, REMINDER + HOUR) == []


@pytest.mark.parametrize("back", [2 * HOUR, 30 * HOUR, 300 * DAY], ids=str)
def test_a_clock_that_is_set_back_for_a_tick_repeats_nothing(profile, back):
    assert len(visit(profile, REMINDER, THURSDAY_DIGEST, LAST_CALL)) == 3
    assert visit(profile, LAST_CALL - back, LAST_CALL + minutes(5), LAST_CALL + HOUR) == []


def test_a_clock_that_stays_set_back_repeats_nothing(profile):
    hour = [REMINDER + minutes(offset) for offset in range(-60, 16, 15)]
    assert len(visit(profile, *hour)) == 1
    assert visit(profile, *hour) == []
