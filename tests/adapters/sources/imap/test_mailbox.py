import re
from dataclasses import replace
from datetime import timedelta
from email import message_from_bytes, policy

import pytest
from imapclient import IMAPClient

from hermes_proactive.adapters.sources.mail.mime import parse_mail
from hermes_proactive.model.errors import SourceProblem
from hermes_proactive.model.mail import Filed
from tests.support.contract import MailSourceContract, Mirror
from tests.support.dovecot import ACCENTED_PASSWORD, PASSWORD, Relay
from tests.support.mail import ME, NOW, message_id, raw_mail

pytestmark = pytest.mark.imap
DAY = timedelta(1)


class TestContract(MailSourceContract):
    many, reads_drafts = 130, False

    def add_at(self, driver, name, moment):
        return driver.add(raw_mail(name, sent_at=moment), received=moment)


@pytest.fixture
def mirror(driver):
    return Mirror(driver.source)


@pytest.fixture
def relay(driver):
    relay = Relay(driver.server.port)
    driver.entry["port"] = relay.port
    yield relay
    relay.close()


def failure(mirror):
    with pytest.raises(SourceProblem) as caught:
        mirror.sync()
    return caught.value


def people(batches):
    return {address.email for batch in batches for address in batch.correspondents}


def rich_mail(name, size=10):
    message = message_from_bytes(raw_mail(name), policy=policy.default)
    message.clear_content()
    message.set_content("견적서를 보내 주시겠어요?", charset="euc-kr")
    message.add_alternative("<p>Peux-tu répondre ?</p>", subtype="html", cte="quoted-printable")
    message.get_payload()[1].add_related(b"\1" * size, "image", "png", cid="<logo>")
    message.add_attachment(b"\0" * size, "application", "pdf", filename="devis été.pdf")
    message.add_attachment("x\n" * size, filename="notes.txt")
    message.add_attachment(
        message_from_bytes(raw_mail("inner", "y\n" * size), policy=policy.default)
    )
    return message.as_bytes()


def test_nothing_is_marked_or_changed(driver, mirror, wire):
    driver.add(raw_mail("a"))
    driver.add(rich_mail("b"))
    driver.add(raw_mail("c"), "Sent")
    mirror.sync()
    verbs = re.findall(rb"(?m)^[A-P]+\d+ (?:UID )?([A-Z]+)", wire)
    assert set(verbs) <= set(
        b"CAPABILITY LOGIN ID LIST NAMESPACE STATUS EXAMINE SEARCH FETCH LOGOUT".split()
    )
    assert verbs.index(b"ID") < verbs.index(b"EXAMINE")
    with driver.client() as client:
        assert len(client.search("UNSEEN")) == 2


def test_attachments_stay_on_the_server_and_the_mail_reads_the_same(driver, mirror, relay):
    raw = rich_mail("a", 200_000)
    driver.add(raw)
    mirror.sync()
    (mail,) = mirror.mails.values()
    assert mail == parse_mail(raw)
    assert "devis été.pdf" in mail.attachments and mail.enclosed_ids == (message_id("inner"),)
    assert relay.received < 20_000


@pytest.mark.parametrize(
    "kind, body",
    [
        ("multipart/mixed; boundary=never", "Could you send it?"),
        ("multipart/mixed", "Could you send it?"),
        ("multipart/mixed; boundary=b", "--b\n\nCould you send it?"),
        ("text/calendar", "BEGIN:VCALENDAR"),
        ("text/plain", ""),
        ("message/rfc822", "Message-ID: <inner@example.org>\n\nHello"),
        (
            'multipart/report; boundary="a b"',
            "--a b\n\nFailed.\n--a b\nContent-Type: message/delivery-status\n\nAction: failed\n"
            "--a b\nContent-Type: text/rfc822-headers\n\nMessage-ID: <lost@example.org>\n\n--a b--",
        ),
    ],
)
def test_odd_structures_read_as_they_do_from_a_file(driver, mirror, kind, body):
    raw = raw_mail("a", body).replace(b"text/plain; charset=utf-8", kind.encode())
    driver.add(raw)
    mirror.sync()
    assert list(mirror.mails.values()) == [parse_mail(raw)]


def test_the_body_of_bulk_mail_is_not_fetched(driver, mirror, relay):
    driver.add(raw_mail("news", "Sale!\n" * 50_000, headers={"Precedence": "bulk"}))
    mirror.sync()
    assert mirror.names() == ["news"] and relay.received < 20_000


def test_the_body_of_a_bill_and_of_relayed_mail_is(driver, mirror):
    leave = {"List-Unsubscribe": "<mailto:u@example.org>"}
    driver.add(raw_mail("bill", "Pay.", subject="Your bill", headers=leave))
    driver.add(raw_mail("relayed", "Hello.", headers=leave | {"X-SimpleLogin-Type": "Forward"}))
    mirror.sync()
    assert sorted(mail.text.strip() for mail in mirror.mails.values()) == ["Hello.", "Pay."]


def test_folders_are_told_apart_by_flag_or_by_name(driver, mirror):
    sent, other = (
        ["Out", "보낸메일함", "Éléments envoyés", "INBOX.Sent"],
        ["Archive", "Projets.Été", "R&D", "2026"],
    )
    for number, folder in enumerate(
        [*sent, *other, "Rubbish", "Everything", "垃圾邮件", "Trash.Old", "Brouillons"]
    ):
        driver.add(raw_mail(f"m{number:02}", sender=ME, to=f"p{number}@example.org"), folder)
    assert people(mirror.sync()) == {f"p{number}@example.org" for number in range(4)}
    assert mirror.names() == [f"m{number:02}" for number in range(8)]
    assert sum(mail.filed == Filed.SENT for mail in mirror.mails.values()) == len(sent)


def test_the_backfill_is_newest_first_and_older_sent_mail_gives_only_names(driver, mirror):
    for age in (400, 200, 31, 29, 2, 1):
        driver.add(
            raw_mail(f"d{age}", sender=ME, to=f"d{age}@example.org"), "Sent", NOW - age * DAY
        )
    away = raw_mail(
        "away", sender=ME, to="spammer@example.org", headers={"Auto-Submitted": "auto-replied"}
    )
    driver.add(away, "Sent", NOW - 90 * DAY)
    assert people(mirror.sync()) == {f"d{age}@example.org" for age in (200, 31, 29, 2, 1)}
    assert mirror.arrived == [message_id(name) for name in ("d1", "d2", "d29")]
    driver.config = {"reading": {"backfill_days": 40}}
    assert not people(mirror.sync())
    assert mirror.arrived[3:] == [message_id("d31")]


def test_mail_from_a_long_downtime_is_read_and_old_mail_can_still_be_moved(driver, mirror):
    handle = driver.add(raw_mail("a"))
    mirror.sync()
    driver.add(raw_mail("b"), received=NOW + DAY)
    driver.move(handle, "Archive")
    mirror.now += 90 * DAY
    mirror.sync()
    assert mirror.names() == ["a", "b"]


@pytest.mark.parametrize("change", ["move", "rename", "rebuild"])
def test_a_mail_that_gets_a_new_number_is_never_absent(driver, mirror, change):
    driver.add(raw_mail("a"), "Café")
    driver.folder("Archive")
    mirror.sync()
    before = set(mirror.mails)
    with driver.client("Café") as client:
        if change == "move":
            client.move([1], "Archive")
        elif change == "rename":
            client.rename_folder("Café", "Thé")
        else:
            client.close_folder()
            client.delete_folder("Café")
            driver.add(raw_mail("other"), "Café")  # takes the old UID
            driver.add(raw_mail("a"), "Café")
    while mirror.sync(stop_after=1):
        assert "a" in mirror.names()
    assert mirror.names() == (["a", "other"] if change == "rebuild" else ["a"])
    assert not before & set(mirror.mails)


def test_a_mail_flagged_as_deleted_is_gone_and_a_read_one_is_not_new(driver, mirror):
    for name in "ab":
        driver.add(raw_mail(name))
    mirror.sync()
    with driver.client() as client:
        client.delete_messages([1])
        client.add_flags([2], [rb"\Seen"])
    mirror.sync()
    assert (mirror.names(), len(mirror.arrived)) == (["b"], 2)


def test_a_dropped_connection_loses_and_repeats_nothing(driver, mirror, relay):
    names = [f"m{number:03}" for number in range(160)]
    for name in names:
        driver.add(raw_mail(name))
    for relay.cut_after in (500, 1200, 1700, 2500, 10_000, 20_000, 30_000):
        problem = failure(mirror)
        assert (problem.code, problem.needs_login, mirror.unreadable) == ("imap_down", False, {})
    assert 0 < len(mirror.mails) < 160
    relay.cut_after = float("inf")
    mirror.sync()
    assert mirror.names() == names and len(mirror.arrived) == 160


def test_a_wrong_password_is_tried_ever_more_rarely(driver, mirror, wire):
    driver.password, tried = "hunter2", []
    for minute in range(0, 3 * 24 * 60, 60):
        mirror.now = NOW + timedelta(minutes=minute)
        wire.clear()
        problem = failure(mirror)
        assert problem.needs_login and problem.fix == f"Run: hermes-proactive connect imap {ME}"
        assert "hunter2" not in f"{problem} {mirror.cursor}"
        tried += [minute / 60] * (b"LOGIN" in wire)
    assert tried == [0, 1, 3, 7, 15, 31, 55]
    driver.password, mirror.now = PASSWORD, mirror.now + DAY
    mirror.sync()
    assert "refused" not in mirror.cursor


def test_a_busy_server_is_not_a_wrong_password(mirror, monkeypatch):
    def busy(*_):
        raise IMAPClient.Error("[UNAVAILABLE] Maximum number of connections exceeded")

    monkeypatch.setattr(IMAPClient, "login", busy)
    assert not failure(mirror).needs_login


def test_starttls_and_a_password_beyond_ascii(driver, mirror, wire):
    driver.add(raw_mail("a"))
    driver.password = ACCENTED_PASSWORD
    driver.entry |= {"port": driver.server.plain_port, "starttls": True}
    mirror.sync()
    assert mirror.names() == ["a"] and wire.index(b"STARTTLS") < wire.index(b"AUTHENTICATE")


@pytest.mark.parametrize("starttls", [False, True])
@pytest.mark.parametrize(
    "change", [{"ca_file": ""}, {"host": "localhost"}, {"ca_file": "missing.pem"}]
)
def test_no_password_goes_to_an_unproven_server(driver, mirror, wire, change, starttls):
    driver.entry |= change | (
        {"port": driver.server.plain_port, "starttls": True} if starttls else {}
    )
    assert failure(mirror).code == "imap_tls"
    assert b"LOGIN" not in wire


def refuse(monkeypatch, method, when):
    """Dovecot answers as usual, but for the calls that another server would refuse."""
    real = getattr(IMAPClient, method)

    def call(self, *args):
        if when(*args):
            raise IMAPClient.Error("NO")
        return real(self, *args)

    monkeypatch.setattr(IMAPClient, method, call)


def test_a_mail_that_is_withheld_is_reported_and_asked_for_again(driver, mirror, monkeypatch):
    for name in "abc":
        driver.add(raw_mail(name))
    with monkeypatch.context() as patch:
        refuse(patch, "fetch", lambda uids, _: 2 in uids)
        mirror.sync()
        assert (mirror.names(), len(mirror.unreadable)) == (["a", "c"], 1)
    mirror.sync()
    assert (mirror.names(), mirror.unreadable) == (["a", "b", "c"], {})


def test_a_server_that_withholds_everything_is_stale(driver, mirror, monkeypatch):
    for number in range(10):
        driver.add(raw_mail(f"m{number}"))
    refuse(monkeypatch, "fetch", lambda *_: True)
    assert failure(mirror).code == "imap_down"


@pytest.mark.parametrize("item", ["BODYSTRUCTURE", ".MIME"])
def test_a_server_that_cannot_give_parts_gives_the_whole(driver, mirror, monkeypatch, item):
    driver.add(raw := rich_mail("a"))
    refuse(monkeypatch, "fetch", lambda _, items: item in str(items))
    mirror.sync()
    assert [replace(mail, headers={}) for mail in mirror.mails.values()] == [
        replace(parse_mail(raw), headers={})
    ]


def test_a_folder_that_will_not_open_is_a_failure_only_if_it_once_did(driver, mirror, monkeypatch):
    driver.add(raw_mail("a"), "Archive")
    driver.folder("Locked")
    refuse(monkeypatch, "folder_status", lambda name, _: name == "Locked")
    mirror.sync()
    refuse(monkeypatch, "folder_status", lambda name, _: name == "Archive")
    assert failure(mirror).code == "imap_down" and mirror.names() == ["a"]


def test_a_server_without_counters_is_searched_every_time(driver, mirror, monkeypatch):
    monkeypatch.setattr(IMAPClient, "folder_status", lambda *_: {b"MESSAGES": 1, b"UIDNEXT": 0})
    handle = driver.add(raw_mail("a"))
    mirror.sync()
    driver.delete(handle)
    driver.add(raw_mail("b"))
    mirror.sync()
    assert mirror.names() == ["b"]


def test_gmail_is_read_through_all_mail_alone(driver, mirror, monkeypatch):
    """Gmail's extensions are imitated on top of Dovecot."""
    has, fetch, search = IMAPClient.has_capability, IMAPClient.fetch, IMAPClient.search

    def labelled(self, uids, items):
        found = fetch(self, uids, [item for item in items if not item.startswith("X-GM-")])
        if "X-GM-LABELS" in items:
            found[3][b"X-GM-LABELS"] = (rb"\Draft",)
        return found

    words = {"X-GM-RAW": "FROM", "in:sent": ME}
    monkeypatch.setattr(
        IMAPClient, "has_capability", lambda self, name: name == "X-GM-EXT-1" or has(self, name)
    )
    monkeypatch.setattr(IMAPClient, "fetch", labelled)
    monkeypatch.setattr(
        IMAPClient, "search", lambda self, terms: search(self, [words.get(t, t) for t in terms])
    )
    driver.add(raw_mail("a"))
    driver.add(raw_mail("a", to=f"{ME}, bystander@example.org"), "Everything")
    driver.add(raw_mail("b", sender=ME, to="tom@example.org"), "Everything")
    driver.add(raw_mail("draft"), "Everything")
    assert people(mirror.sync()) == {"tom@example.org"}
    assert mirror.names() == ["a", "b"]
