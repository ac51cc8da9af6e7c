"""What the owner hears while Gmail's first read is under way."""

from datetime import timedelta

import pytest

from hermes_proactive import jobs, wiring
from hermes_proactive.app.stages import sync
from hermes_proactive.app.world.sources import whole_since
from tests.support.mail import ME, NOW, raw_mail
from tests.support.virtual_time import virtual_time

pytestmark = pytest.mark.google
HOUR = timedelta(hours=1)


@pytest.fixture
def time(google, dana, profile):
    """A request that is due soon, over more mail than one short slice reads."""
    google.quota = 6000
    dana.add(
        raw_mail("hello", "Hello.", sender=ME, to="priya@example.org", subject="Hello"), ["SENT"]
    )
    dana.add(raw_mail("ask", "Could you send me the quote by 3pm today?", sent_at=NOW - HOUR))
    for n in range(38):
        dana.add(raw_mail(f"n{n}", "Noted.", subject=f"Note {n}", sent_at=NOW - (2 + n) * HOUR))
    with profile.runtime() as runtime:
        google.link(runtime)
    with virtual_time(profile, google) as time:
        yield time


def mailbox(runtime):
    return next(source for source in runtime.sources if source.medium == "mail")


@pytest.mark.parametrize("answered", [False, True])
def test_a_loop_is_spoken_of_once_all_later_mail_is_read(dana, profile, time, answered):
    with profile.runtime() as runtime:
        sync.run(runtime, seconds=1)
    if answered:
        reply = {"sender": ME, "to": "priya@example.org", "reply_to": "ask"}
        dana.add(raw_mail("answer", "Here is the quote, attached.", **reply), ["SENT"])
    profile.run("gate")
    assert ["quote" in text for text in profile.sent] == [True] * (not answered)
    with profile.runtime() as runtime:
        assert sync.has_more(runtime)


def test_a_message_goes_out_while_the_sync_job_holds_the_mailbox(profile, time, monkeypatch):
    with profile.runtime() as runtime:
        sync.run(runtime, seconds=1)
        key = mailbox(runtime).key
        monkeypatch.setattr(sync, "glance", lambda *_: {key})
        assert sync.recheck(runtime, [key])
        time.sleep(180)
        assert not sync.recheck(runtime, [key])


def test_an_older_loop_waits_for_the_mail_that_was_missed(google, dana, profile, time):
    """After a long absence, the answer to a known request may lie under much newer mail."""
    with profile.runtime() as runtime:
        sync.run(runtime, seconds=1)
        for n in range(12):
            dana.add(raw_mail(f"later{n}", "Noted.", subject=f"Later {n}"))
        sync.run(runtime, seconds=1)
        assert whole_since(runtime.store, runtime.sources, runtime.settings, profile.now)
    profile.run("gate")
    assert profile.sent == []


def test_one_run_reads_on_to_the_end_within_the_quota(google, dana, profile, time, monkeypatch):
    for n in range(40):
        dana.add(raw_mail(f"o{n}", "Noted.", subject=f"Old {n}", sent_at=NOW - (50 + n) * HOUR))
    monkeypatch.setattr(wiring, "open_runtime", lambda _: profile.runtime())
    monkeypatch.setattr(jobs, "start_log", lambda _: None)
    assert jobs.main("sync") == 0
    with profile.runtime() as runtime:
        assert runtime.store.health.get(mailbox(runtime).key).complete
    assert {call.status for call in google.log} == {200}
    assert len(profile.sent) == 1
