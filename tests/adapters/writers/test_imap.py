"""Replies and drafts with an app password, against Dovecot and aiosmtpd."""

import imaplib
import json
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from imapclient import IMAPClient

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.adapters.sources.imap.session import session
from hermes_proactive.model.errors import SourceProblem
from hermes_proactive.model.settings.sources import ImapSource
from tests.support.dovecot import ACCENTED_PASSWORD, HOST, PASSWORD, Relay, write_certificate
from tests.support.mail import ME, raw_mail
from tests.support.mail_account import MailAccount
from tests.support.profile import run_cli
from tests.support.smtp import running_smtp
from tests.support.writer_contract import DraftContract, ReplyContract
from tests.support.writes import CODE

pytestmark = pytest.mark.writers
DRAFT = "draft 1 Here is the quote: 400 euros."
PRIYA, TOM = "priya@example.org", "tom@example.org"


@pytest.fixture
def provider(dovecot, smtp):
    return MailAccount(dovecot, smtp)


def ask(owner, provider, **fields):
    fields = {"sent_at": datetime.now(UTC) - timedelta(hours=1), "headers": {"Cc": TOM}} | fields
    provider.receive(raw_mail("a", "Dana, could you send me the quote?", **fields))
    owner.sync()


@pytest.fixture
def asked(owner, provider):
    """Item 1 is Priya's request, with Tom in copy."""
    provider.link(owner.runtime)
    ask(owner, provider)
    return owner


def change(owner, settings):
    update_settings(owner.runtime.home.config, settings)
    owner.runtime.load_settings()


def secret_names(owner):
    return sorted(path.name for path in Path(owner.runtime.store.binding.secrets).glob("imap-*"))


class TestReplies(ReplyContract):
    leaves_a_trace = False


class DraftsAccount(MailAccount):
    """Its writes go to Dovecot, through a relay that sees each answer first."""

    def refuse(self):
        for part in self.mailbox.folder("Drafts").iterdir():
            part.chmod(0o500)

    def on_write(self, action):
        self.relay.before_answer = lambda: self.files("Drafts") and action()


class TestDrafts(DraftContract):
    @pytest.fixture
    def provider(self, dovecot, smtp):
        account = DraftsAccount(dovecot, smtp)
        account.relay = Relay(dovecot.port)
        account.port = account.relay.port
        yield account
        account.relay.close()


# Where a mail goes


@pytest.mark.parametrize(
    ("folders", "chosen"),
    [(["Sent", "Out"], "Out"), (["Old.Sent Items", "Sent Messages"], "Sent Messages")],
)
def test_the_copy_goes_to_the_flagged_folder_else_to_the_one_so_named(
    asked, provider, folders, chosen
):
    for name in folders:
        provider.mailbox.folder(name)
    asked.do(DRAFT)
    assert [name for name in folders if provider.files(name)] == [chosen]
    assert provider.files(chosen)[0].name.endswith(",S")


def test_without_an_smtp_server_a_reply_is_a_draft_and_never_lies_in_an_outbox(owner, provider):
    for name in ("Outbox", "Brouillons"):
        provider.mailbox.folder(name)
    provider.link(owner.runtime, "--write")
    ask(owner, provider)
    assert owner.do(DRAFT).startswith("Done: Save draft")
    (path,) = provider.files("Brouillons")
    assert path.name.endswith(",DS") and not provider.delivered()


def test_a_reply_leaves_from_the_alias_that_was_written_to(owner, provider):
    change(owner, {"me": [ME, "sales@example.net"]})
    provider.link(owner.runtime)
    ask(owner, provider, to="Sales <Sales@example.net>")
    owner.do(DRAFT)
    (envelope,), (mail,) = provider.post.envelopes, provider.delivered()
    assert envelope.mail_from == mail["From"] == "sales@example.net"
    assert envelope.rcpt_tos == [PRIYA, TOM] and mail["Message-ID"].endswith("@example.net>")


# In Sent exactly once


@pytest.mark.parametrize("new_id", [False, True])
@pytest.mark.parametrize("late", [False, True])
def test_a_provider_that_files_its_own_copy_ends_up_with_one(asked, provider, late, new_id):
    def file(raw):
        if new_id:
            raw = re.sub(rb"Message-ID: .*", b"Message-ID: <theirs@example.com>\r", raw)
        provider.file_as_provider(b"X-Filed-By: the provider\r\n" + raw)

    if not late:
        provider.post.on_mail.append(file)
    asked.do(DRAFT)
    assert len(provider.sent()) == 1
    if late:
        file(provider.post.envelopes[0].content)
    asked.sync(5)
    assert [mail["X-Filed-By"] for mail in provider.sent()] == ["the provider"]


def test_a_copy_that_cannot_be_filed_fails_no_send_and_is_filed_later(asked, provider):
    parts = list(provider.mailbox.folder("Sent").iterdir())
    for part in parts:
        part.chmod(0o500)
    answer = asked.do(DRAFT)
    assert answer.startswith("Done") and "not in your Sent folder yet" in answer
    assert "not_in_sent" in run_cli("status").output
    for part in parts:
        part.chmod(0o700)
    for _ in range(3):
        asked.sync(5)
    assert (len(provider.delivered()), len(provider.sent())) == (1, 1)
    assert not asked.runtime.store.items.open("reply_owed")


# Refusals, and a lost answer


def test_a_refused_copy_recipient_is_named_and_the_others_get_the_reply(asked, provider):
    provider.post.unknown.add(TOM)
    done, left_out = asked.do(DRAFT).splitlines()
    assert done.startswith("Done")
    assert left_out == "It did not go to tom@example.org (550 5.1.1 No such user)."
    assert [envelope.rcpt_tos for envelope in provider.post.envelopes] == [[PRIYA]]


@pytest.mark.parametrize("address", [PRIYA, ME])
def test_nothing_leaves_if_the_addressee_or_the_sender_is_refused(asked, provider, address):
    provider.post.unknown.add(address)
    answer = asked.do(DRAFT)
    assert answer.startswith("Not done") and address in answer
    assert (provider.delivered(), provider.sent(), asked.number("reply_owed")) == ([], [], 1)


@pytest.mark.parametrize(
    ("headers", "state"),
    [({}, "sent"), ({"Content-Type": "multipart/report; boundary=x"}, "unknown")],
    ids=["an answer", "a bounce"],
)
def test_an_answer_that_cites_our_message_id_settles_a_lost_outcome(
    asked, provider, headers, state
):
    provider.post.loses_answers = True
    assert asked.do(DRAFT).startswith("Outcome unknown")
    asked.sync(5)
    assert (asked.state, provider.sent()) == ("unknown", [])
    cites = {"In-Reply-To": str(provider.delivered()[0]["Message-ID"])}
    provider.receive(raw_mail("b", "Thanks!", sent_at=datetime.now(UTC), headers=cites | headers))
    asked.sync(5)
    assert (asked.state, len(provider.delivered())) == (state, 1)
    assert len(provider.sent()) == (state == "sent")


# The grant


def test_starttls_is_found_and_a_password_may_have_accents(owner, provider):
    result = provider.connect(*provider.write_options("starttls"), password=ACCENTED_PASSWORD)
    assert "sent through 127.0.0.1" in result.output and "read and write alike" in result.output
    owner.runtime.load_settings()
    ask(owner, provider)
    assert owner.do(DRAFT).startswith("Done")
    assert provider.post.logins == ["LOGIN", "LOGIN"]


def test_no_password_goes_to_a_server_without_tls_or_with_another_certificate(
    owner, provider, tmp_path
):
    assert "STARTTLS" in provider.connect(*provider.write_options("no tls")).stderr
    write_certificate(tmp_path)
    with running_smtp(tmp_path) as impostor:
        for kind in ("tls", "starttls"):
            result = provider.connect("--write", "--smtp-host", f"{HOST}:{impostor.ports[kind]}")
            assert "is not trusted" in result.stderr
    assert impostor.post.logins == provider.post.logins == secret_names(owner) == []


def test_a_refused_smtp_login_is_tried_once_and_saves_nothing(owner, provider):
    provider.post.refuses_logins = True
    result = provider.connect(*provider.write_options())
    assert "refused the login" in result.stderr and "--smtp-host none" in result.stderr
    assert (provider.post.logins, secret_names(owner)) == (["PLAIN"], [])


@pytest.mark.parametrize("edit", [{"grant": "1f"}, {"smtp_host": "localhost"}])
def test_editing_the_settings_grants_nothing_and_moves_no_password(asked, provider, edit):
    (entry,) = json.loads(asked.runtime.home.config.read_text())["sources"]
    change(asked, {"sources": [entry | edit]})
    provider.post.logins.clear()
    assert f"connect imap {ME} --write" in asked.do(DRAFT)
    assert "write access 1 (imap): write_not_granted" in run_cli("doctor").output
    assert provider.post.logins == []


def test_a_new_password_keeps_the_grant_and_read_only_or_disconnect_ends_it(asked, provider):
    provider.connect()
    assert "ok   write access 1 (imap)" in run_cli("doctor").output
    assert re.search(rf"access +healthy +can_send {ME}", run_cli("status").output)
    provider.link(asked.runtime, "--read-only")
    answer = asked.say(DRAFT)
    assert not CODE.search(answer) and answer.endswith("hermes-proactive connect imap --write")
    assert len(secret_names(asked)) == 1
    provider.link(asked.runtime)
    run_cli("disconnect", ME)
    assert secret_names(asked) == []


@pytest.mark.parametrize(
    ("option", "hint"),
    [("--write", "done 1 · snooze 1 · draft 1"), ("--read-only", "done 1 · snooze 1")],
)
def test_a_nudge_offers_a_draft_only_with_the_grant(owner, provider, option, hint):
    provider.link(owner.runtime, option)
    provider.receive(raw_mail("old", "Hello.", sender=ME, to=PRIYA, subject="Hello"), "Sent")
    ask(owner, provider)
    assert owner.nudge_about("reply_owed").splitlines()[-1] == hint


# The IMAP login


@pytest.mark.parametrize("offered", [[b"AUTH=PLAIN"], []])
def test_login_is_not_sent_where_it_is_disabled(owner, provider, monkeypatch, offered):
    capabilities = (b"IMAP4REV1", b"LOGINDISABLED", *offered)
    monkeypatch.setattr(IMAPClient, "capabilities", lambda _: capabilities)
    monkeypatch.setattr(imaplib.IMAP4, "login", lambda *_: pytest.fail("LOGIN was sent"))
    result = provider.connect()
    assert ("Connected" if offered else "takes no password") in result.output


def test_a_quota_is_no_reason_for_a_new_login(provider, monkeypatch):
    def refuse(*_):
        raise imaplib.IMAP4.error(b"[OVERQUOTA] Account exceeded command or bandwidth limits.")

    monkeypatch.setattr(imaplib.IMAP4, "login", refuse)
    entry = ImapSource(**provider.mailbox.entry)
    with pytest.raises(SourceProblem) as caught, session(entry, PASSWORD):
        pass
    assert not caught.value.needs_login
