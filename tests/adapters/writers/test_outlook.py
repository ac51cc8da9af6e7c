"""Outlook: real msal against a stand-in for Microsoft, then XOAUTH2 at Dovecot and aiosmtpd."""

from pathlib import Path

import pytest

from hermes_proactive.adapters.sources.imap.microsoft import PERSONAL_TENANT, SEND_SCOPE
from hermes_proactive.cli import connect_mailbox
from tests.support.dovecot import HOST
from tests.support.mail import ME
from tests.support.mail_account import MailAccount
from tests.support.microsoft import CLIENT_ID, FakeMicrosoft, refusal
from tests.support.profile import run_cli
from tests.support.writer_contract import ReplyContract

pytestmark = pytest.mark.writers


class OutlookAccount(MailAccount):
    def __init__(self, dovecot, smtp):
        super().__init__(dovecot, smtp)
        self.sent_folder = "Sent Items"
        self.mailbox.folder(self.sent_folder)
        self.post.on_mail.append(self.file_as_provider)

    def arguments(self):
        server = ["--host", f"{HOST}:{self.port}", "--ca-file", self.ca_file]
        return ["connect", "outlook", ME, "--client-id", CLIENT_ID, *server]

    def write_options(self, kind="starttls"):
        return super().write_options(kind)

    def file_as_provider(self, raw):
        """With an id and a date of its own."""
        own = b"Message-ID: <%d@outlook.test>\r\n" % len(self.post.envelopes)
        raw = raw.replace(b"Message-ID:", own + b"X-Microsoft-Original-Message-ID:")
        super().file_as_provider(raw.replace(b"Date:", b"X-Old-Date:"))


@pytest.fixture
def provider(dovecot, smtp, monkeypatch):
    """Every address of Microsoft's is moved to loopback first."""
    account = OutlookAccount(dovecot, smtp)
    with FakeMicrosoft(dovecot.root, account.mailbox.user) as account.microsoft:
        monkeypatch.setattr(connect_mailbox, "MICROSOFT_SIGN_IN", account.microsoft.url)
        monkeypatch.setattr(connect_mailbox, "OUTLOOK_IMAP", HOST)
        monkeypatch.setattr(connect_mailbox, "WORK_SMTP", f"{HOST}:{smtp.ports['starttls']}")
        monkeypatch.setattr(connect_mailbox, "PERSONAL_SMTP", f"{HOST}:{smtp.ports['tls']}")
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", dovecot.ca_file)
        monkeypatch.setenv("no_proxy", "*")
        yield account


def secrets(owner):
    return list(Path(owner.runtime.store.binding.secrets).glob("outlook-*"))


class TestReplies(ReplyContract):
    pass


def test_connecting_shows_the_code_asks_only_to_read_and_keeps_the_tokens_in_one_place(
    owner, provider, scratch_home
):
    output = provider.connect().output
    assert "/devicelogin and enter the code K7QX2M" in output and f"Connected {ME}" in output
    assert SEND_SCOPE not in provider.microsoft.consented
    owner.runtime.load_settings()
    owner.sync()
    assert provider.microsoft.redeemed == []  # the access token lasts an hour
    files = [path for path in scratch_home.rglob("*") if path.is_file()]
    assert [path for path in files if b"refresh-canary" in path.read_bytes()] == secrets(owner)
    assert "account.live.com/consent" in run_cli("disconnect", ME).output
    assert secrets(owner) == []


@pytest.mark.parametrize(("tenant", "port"), [(PERSONAL_TENANT, "tls"), ("work", "starttls")])
def test_write_needs_no_options_and_finds_the_accounts_smtp_server(owner, provider, tenant, port):
    provider.microsoft.tenant = tenant
    provider.connect()
    assert run_cli("connect", "outlook", "--write", input="\n").exit_code == 0
    owner.runtime.load_settings()
    assert owner.runtime.settings.sources[0].smtp_port == provider.smtp_ports[port]
    assert provider.post.logins == ["XOAUTH2"]
    run_cli("purge", "--yes")
    assert secrets(owner) == []


def test_each_refresh_uses_the_newest_token_and_an_ended_login_is_told_with_its_mend(
    owner, provider
):
    microsoft = provider.microsoft
    microsoft.lifetime = 1
    provider.link(owner.runtime, "--read-only")
    owner.sync()
    owner.sync(5)
    assert microsoft.redeemed == microsoft.refresh_tokens[:2]

    microsoft.refusal = refusal("temporarily_unavailable", 90033)
    owner.sync(5)
    assert owner.sent == []
    microsoft.refusal = refusal("invalid_grant", 700082)
    owner.sync(30)
    (notice,) = owner.sent
    assert notice.endswith(f"hermes-proactive connect outlook {ME}")
    microsoft.refusal = None
    assert run_cli("connect", "outlook", ME).exit_code == 0
    owner.sync(5)
    assert "again" in owner.sent[1]


@pytest.mark.parametrize(
    ("error", "code", "words"),
    [
        ("invalid_grant", 65001, f"/organizations/adminconsent?client_id={CLIENT_ID}"),
        ("invalid_grant", 90094, "only an administrator"),
        ("expired_token", 70019, "Need admin approval"),
        ("authorization_declined", 70000, "Need admin approval"),
        ("invalid_grant", 53003, "policy of your organization"),
        ("invalid_client", 7000218, "Allow public client flows"),
    ],
)
def test_a_refused_sign_in_says_who_can_mend_it(owner, provider, error, code, words):
    provider.microsoft.refusal = refusal(error, code)
    result = provider.connect()
    assert result.exit_code == 1 and words in result.stderr and secrets(owner) == []


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--client-id", "my app"], "not an Application (client) ID"),
        (["--client-id", CLIENT_ID.replace("a", "f")], "AADSTS700016: No.)"),
        (["--tenant", "nowhere"], "--tenant"),
    ],
)
def test_a_mistyped_registration_is_named(owner, provider, options, words):
    assert words in provider.connect(*options).stderr


def test_signing_in_as_somebody_else_saves_nothing(owner, provider):
    provider.microsoft.address = "tom@example.org"
    assert "Sign in as that address" in provider.connect().stderr and secrets(owner) == []


def test_where_smtp_is_turned_off_drafts_can_still_be_allowed(owner, provider):
    provider.post.refuses_logins = True
    assert "Authenticated SMTP" in provider.connect("--write").stderr
    assert "saved in Drafts" in provider.connect("--write", "--smtp-host", "none").output
