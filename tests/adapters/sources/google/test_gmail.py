import json
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from hermes_proactive.model.errors import SourceProblem
from hermes_proactive.model.mail import Filed
from tests.support.contract import MailSourceContract, Mirror
from tests.support.mail import ME, NOW, message_id, raw_mail

pytestmark = pytest.mark.google
DAY = timedelta(1)


@pytest.fixture
def entry(google, secrets):
    return google.entry(secrets)


@pytest.fixture
def mirror(entry, source_of):
    return Mirror(lambda: source_of(entry, "mail"))


def bodies(google):
    return [
        call.path.rpartition("/")[2]
        for call in google.calls("messages.get")
        if call.get("format") == "raw"
    ]


def requests_of(google, mirror):
    google.log.clear()
    mirror.sync()
    return [call.name for call in google.log if call.name != "token"]


def fill(dana, count):
    return [
        dana.add(raw_mail(f"m{n:03}", sent_at=NOW - timedelta(minutes=n))) for n in range(count)
    ]


class TestContract(MailSourceContract):
    many, reads_drafts = 35, False

    @pytest.fixture
    def driver(self, google, dana, entry, source_of):
        return SimpleNamespace(
            source=lambda: source_of(entry, "mail"),
            add=dana.add,
            add_draft=lambda raw: dana.add(raw, ["DRAFT"]),
            delete=dana.delete,
            trash=lambda key: dana.relabel(key, add=["TRASH"], remove=["INBOX"]),
            break_source=lambda: google.fail(".*list", 503, times=99),
            mend_source=google.faults.clear,
        )


def test_the_backfill_is_newest_first_inside_the_quota_and_stops_at_30_days(
    google, dana, mirror, clock
):
    google.quota, google.page_size, start = 6000, 40, clock.now
    fill(dana, 110)
    dana.add(raw_mail("old", sent_at=NOW - 31 * DAY))
    mirror.sync()
    assert mirror.arrived == [message_id(f"m{n:03}") for n in range(110)]
    assert {call.status for call in google.log} == {200}
    assert sum(units for at, units in dana.spent if at < start + 60) > 5000
    assert len(json.dumps(mirror.cursor)) < 120


def test_an_idle_pull_is_one_request_and_a_read_mark_fetches_nothing(google, dana, mirror):
    (key,) = fill(dana, 1)
    mirror.sync()
    assert requests_of(google, mirror) == ["history.list"]
    assert mirror.sync() == []
    dana.relabel(key, add=["STARRED"], remove=["UNREAD", "INBOX"])
    assert requests_of(google, mirror) == ["history.list"]
    assert mirror.names() == ["m000"]


@pytest.mark.parametrize("backfill", [True, False])
def test_bulk_mail_is_downloaded_only_for_a_deadline(google, dana, mirror, backfill):
    if not backfill:
        mirror.sync()
    leave = {"List-Unsubscribe": "<mailto:u@example.org>"}
    listed = {"List-Id": "<l.example.org>"} | leave
    for n in range(11):
        dana.add(raw_mail(f"ad{n}"), ["CATEGORY_PROMOTIONS"])
    dana.add(raw_mail("social"), ["CATEGORY_SOCIAL"])
    dana.add(raw_mail("news", headers=listed), ["CATEGORY_UPDATES"])
    dana.add(raw_mail("bill", subject="Your bill", headers=leave), ["CATEGORY_PROMOTIONS"])
    dana.add(raw_mail("offer", subject="20% off your bill", headers=leave), ["CATEGORY_UPDATES"])
    dana.add(raw_mail("blast", headers={"Precedence": "bulk"}))
    dana.add(raw_mail("bounce", headers={"Precedence": "bulk", "Return-Path": "<>"}))
    dana.add(raw_mail("team", to="team@example.org", headers=listed), ["CATEGORY_FORUMS"])
    dana.add(raw_mail("mine", sender=ME, to="shop@example.org"), ["SENT"])
    dana.add(raw_mail("misfiled", reply_to="mine", headers=leave), ["CATEGORY_PROMOTIONS"])
    mirror.sync()
    assert with_text(mirror) == ["bill", "bounce", "mine", "misfiled", "team"]
    assert len(bodies(google)) == 5
    assert "news" in mirror.names()  # its headers show that the sender has written before
    mirror.now += 2 * DAY
    assert "messages.get" not in requests_of(google, mirror)
    assert with_text(mirror) == ["bill", "bounce", "mine", "misfiled", "team"]


def with_text(mirror):
    ids = [mail.envelope.message_id for mail in mirror.mails.values() if mail.text]
    return sorted(found[1:].partition("@")[0] for found in ids)


def test_gmails_thread_is_kept_and_its_sent_label_believed_unless_the_mail_arrived(dana, mirror):
    failed = {"Authentication-Results": "mx.google.com; dmarc=fail"}
    first = dana.add(raw_mail("mine", sender=ME), ["SENT"])
    dana.add(raw_mail("forged", sender=ME, headers=failed), ["SENT", "INBOX"], thread=first)
    mirror.sync()
    mails = {mail.filed: mail.envelope for mail in mirror.mails.values()}
    assert mails[Filed.SENT].message_id == message_id("mine")
    assert mails[Filed.SENT].conversations == mails[Filed.ELSEWHERE].conversations != ()


def test_aliases_links_and_handles(dana, mirror):
    dana.aliases = [
        "d@work.example",
        {"sendAsEmail": "boss@work.example", "verificationStatus": "pending"},
    ]
    thread = dana.add(raw_mail("a", sent_at=NOW - DAY))
    key = dana.add(raw_mail("b", reply_to="a"))
    batch = mirror.sync()[0]
    assert batch.aliases == (ME, "d@work.example")
    assert batch.mails[0].handle == {"provider": "google", "id": key, "thread": thread}
    assert (
        batch.mails[0].link
        == f"https://mail.google.com/mail/?authuser=dana%40example.com#all/{thread}"
    )
    assert key not in batch.mails[0].ref


def test_a_link_holds_no_markup(google, secrets, source_of):
    google.account("_a_b*~@example.com").add(raw_mail("a"), thread="x](http://y)")
    entry = google.entry(secrets, "_a_b*~@example.com")
    link = Mirror(lambda: source_of(entry, "mail")).sync()[0].mails[0].link
    assert not set(link) & set("_*~[]()@<> ")


def test_whom_the_owner_wrote_to_is_found_from_headers_a_little_at_a_time(google, dana, mirror):
    for n in range(60):
        sent = {
            "sender": ME,
            "to": f"Pé {n} <p{n}@example.org>",
            "sent_at": NOW - (40 + 5 * n) * DAY,
        }
        dana.add(raw_mail(f"s{n}", **sent), ["SENT"])
        dana.add(raw_mail(f"t{n}", reply_to=f"s{n}", **sent), ["SENT"])
    dana.add(
        raw_mail("ancient", sender=ME, to="past@example.org", sent_at=NOW - 400 * DAY), ["SENT"]
    )
    google.fail("messages.get", 429)
    pulls = [{one for batch in mirror.sync() for one in batch.correspondents} for _ in range(3)]
    assert [len(found) for found in pulls] == [0, 50, 10]
    assert {(one.name, one.email) for one in pulls[1] | pulls[2]} == {
        (f"Pé {n}", f"p{n}@example.org") for n in range(60)
    }
    assert bodies(google) == []
    assert requests_of(google, mirror) == ["history.list"]


def test_empty_pages_are_followed(google, dana, mirror):
    google.empty_pages, google.page_size = True, 2
    fill(dana, 3)
    mirror.sync()
    for name in "abc":
        dana.add(raw_mail(name))
    assert requests_of(google, mirror).count("history.list") == 3
    assert len(mirror.names()) == 6


def test_a_failed_history_page_does_not_move_the_cursor(google, dana, mirror):
    mirror.sync()
    google.page_size = 1
    fill(dana, 3)
    google.fail("history.list", 500, skip=1)
    with pytest.raises(SourceProblem):
        mirror.sync()
    mirror.sync()
    assert len(mirror.names()) == 3


def test_the_run_after_a_full_sync_is_incremental_however_old_the_last_mail(google, dana, mirror):
    fill(dana, 2)
    dana.expire_history()
    mirror.sync()
    assert requests_of(google, mirror) == ["history.list"]


def test_mail_that_comes_during_the_backfill_is_read_in_the_same_pass(google, dana, mirror):
    fill(dana, 2)
    google.fail("messages.get", action=lambda _: dana.add(raw_mail("late")))
    mirror.sync()
    assert mirror.names() == ["late", "m000", "m001"]


@pytest.mark.parametrize("skip", [0, 2], ids=["headers", "body"])
def test_a_message_that_cannot_be_fetched_is_gone(google, dana, mirror, skip):
    mirror.sync()
    keys = fill(dana, 2)
    google.fail("messages.get", skip=skip, action=lambda _: dana.delete(keys[1], silently=True))
    mirror.sync()
    assert mirror.names() == ["m000"]
    assert requests_of(google, mirror) == ["history.list"]


@pytest.mark.parametrize("away", [timedelta(hours=1), 14 * DAY, 45 * DAY])
def test_a_resync_gives_only_real_differences(google, dana, mirror, away):
    keys = fill(dana, 3)
    mirror.sync()
    dana.delete(keys[0])
    dana.add(raw_mail("new", sent_at=NOW + timedelta(minutes=5)))
    dana.expire_history()
    mirror.now += away
    (batch,) = mirror.sync()
    assert (len(batch.gone), len(batch.mails), mirror.names()) == (1, 1, ["m001", "m002", "new"])
    assert requests_of(google, mirror) == ["history.list"]


def test_the_daily_listing_repairs_what_history_missed(dana, mirror):
    (key,) = fill(dana, 1)
    mirror.sync()
    dana.delete(key, silently=True)
    dana.add(raw_mail("quiet"), silently=True)
    mirror.sync()
    assert mirror.names() == ["m000"]
    mirror.now += DAY
    mirror.sync()
    assert mirror.names() == ["quiet"]


@pytest.mark.parametrize("backfill", [True, False])
@pytest.mark.parametrize(("status", "reason"), [(429, ""), (403, "userRateLimitExceeded")])
def test_throttled_parts_of_a_batch_stay_queued(google, dana, mirror, backfill, status, reason):
    if not backfill:
        mirror.sync()
    fill(dana, 6)
    google.fail("messages.get", status, reason, times=2, skip=1)
    with pytest.raises(SourceProblem) as caught:
        mirror.sync()
    assert [call.batched for call in google.log if call.status == status] == [True, True]
    assert (caught.value.retry_after, len(mirror.names())) == (60, 4)
    mirror.sync()
    assert len(mirror.names()) == len(mirror.arrived) == 6


def test_drafts_spam_and_trash_follow_their_labels(google, dana, mirror):
    back, worse = fill(dana, 2)
    spam = dana.add(raw_mail("spam"), ["SPAM"])
    mirror.sync()
    draft = dana.add(raw_mail("draft", sender=ME), ["DRAFT"])
    dana.relabel(back, add=["TRASH"])
    assert requests_of(google, mirror) == ["history.list"]
    assert mirror.names() == ["m001"]
    dana.relabel(back, remove=["TRASH"])
    dana.relabel(spam, add=["INBOX"], remove=["SPAM"])
    dana.relabel(draft, add=["SENT"], remove=["DRAFT"])
    dana.relabel(worse, add=["SPAM"])
    dana.relabel(worse, add=["TRASH"], remove=["SPAM"])
    mirror.sync()
    assert mirror.names() == ["draft", "m000", "spam"]


def test_old_mail_that_is_imported_or_too_large_is_not_downloaded(google, dana, mirror):
    mirror.sync()
    dana.add(raw_mail("imported", sent_at=NOW - 900 * DAY))
    dana.messages[dana.add(raw_mail("huge"))]["sizeEstimate"] = 200 * 2**20
    mirror.sync()
    assert (bodies(google), len(mirror.skipped), len(mirror.unreadable)) == ([], 1, 1)


@pytest.mark.parametrize(
    ("route", "fault", "code", "wait"),
    [
        (
            "history.list",
            {"status": 429, "headers": {"Retry-After": "300"}},
            "google_throttled",
            300,
        ),
        ("history.list", {"status": 403, "reason": "accessNotConfigured"}, "google_api_off", 0),
        ("history.list", {"status": 403, "reason": "insufficientPermissions"}, "google_login", 0),
        ("history.list", {"status": 401}, "google_login", 0),
        ("history.list", {"status": 503}, "google_down", 0),
        ("history.list", {"status": 502, "body": b"<html>Bad gateway"}, "google_down", 0),
        ("history.list", {"status": 200, "body": b"<html>Hotel"}, "google_unreachable", 0),
        ("history.list", {"drop": "before"}, "google_unreachable", 0),
        ("token", {"status": 400, "body": {"error": "invalid_grant"}}, "google_login", 0),
        ("token", {"status": 401, "body": {"error": "deleted_client"}}, "google_login", 0),
        ("token", {"status": 502, "body": b"<html>Bad gateway"}, "google_down", 0),
        ("token", {"drop": "before"}, "google_unreachable", 0),
    ],
)
def test_each_failure_has_its_own_name(google, mirror, route, fault, code, wait):
    mirror.sync()
    google.fail(route, times=99, **fault)
    with pytest.raises(SourceProblem) as caught:
        mirror.sync()
    problem = caught.value
    assert (problem.code, problem.retry_after, problem.needs_login) == (
        code,
        wait,
        code == "google_login",
    )
    assert problem.needs_login == problem.fix.endswith(f"connect google --account {ME}")


@pytest.mark.parametrize(
    ("route", "skip"),
    [("history.list", 0), ("batch", 0), ("messages.get", 1), ("messages.get", 2)],
    ids=["history", "a whole batch", "a part of one", "a body"],
)
def test_a_retry_time_in_the_message_is_kept_to(google, dana, mirror, route, skip):
    mirror.sync()
    fill(dana, 2)
    until = datetime.now(UTC) + timedelta(minutes=15)
    message = f"User-rate limit exceeded.  Retry after {until:%Y-%m-%dT%H:%M:%S}.999Z"
    google.fail(route, 429, message, skip=skip)
    with pytest.raises(SourceProblem) as caught:
        mirror.sync()
    assert 870 < caught.value.retry_after < 903
    assert google.log[-1].status == 429
    mirror.sync()
    assert len(mirror.names()) == 2


@pytest.mark.parametrize(
    ("route", "fault"),
    [
        ("history.list", {"status": 403, "reason": "domainPolicy"}),
        ("token", {"status": 400, "body": {"error": "admin_policy_enforced"}}),
    ],
)
def test_an_administrators_ban_is_named_with_its_fix(google, mirror, route, fault):
    mirror.sync()
    google.fail(route, times=99, **fault)
    with pytest.raises(SourceProblem) as caught:
        mirror.sync()
    assert (caught.value.code, caught.value.needs_login) == ("google_admin", True)
    for language in ("en", "fr", "ko", "zh"):
        explanation = caught.value.explain(language)
        assert "Workspace" in explanation.cause
        assert explanation.fix.endswith(f"connect google --account {ME}")


def test_an_expired_access_token_is_renewed(google, dana, mirror):
    fill(dana, 2)
    google.fail("batch", action=lambda _: google.access.clear())
    mirror.sync()
    assert len(mirror.names()) == 2


def test_a_missing_login_asks_for_one(entry, source_of):
    other = entry.model_copy(update={"account": "other@example.com"})
    with pytest.raises(SourceProblem, match=r"--account other@example\.com"):
        Mirror(lambda: source_of(other, "mail")).sync()
