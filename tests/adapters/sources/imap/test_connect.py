import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from hermes_proactive.adapters.profile import secrets_of
from tests.support.dovecot import HOST, PASSWORD
from tests.support.mail import ME, raw_mail
from tests.support.needs import ROOT
from tests.support.profile import Profile, run_cli


@pytest.fixture
def profile(tmp_path):
    return Profile(tmp_path, sources=[])


def connect(driver, password=PASSWORD):
    server = driver.server
    flags = [
        "--host",
        HOST,
        "--port",
        server.port,
        "--user",
        driver.user,
        "--ca-file",
        server.ca_file,
    ]
    return run_cli("connect", "imap", ME.title(), *flags, input=f"{password}\n")


def saved(profile):
    return list(Path(profile.key_file).parent.glob("imap-*"))


def tick(profile, minutes=5):
    profile.now += timedelta(minutes=minutes)
    profile.run("sync", "gate", "deliver")


@pytest.mark.imap
def test_a_request_is_said_once_through_a_move_and_a_rebuild(driver, profile, scratch_home):
    driver.add(
        raw_mail("old", "Hello", sender=ME, to="priya@example.org"),
        "Sent",
        profile.now - timedelta(100),
    )
    handle = driver.add(
        raw_mail("a", "Could you send the quote by 3 pm today?", sent_at=profile.now)
    )
    assert connect(driver).output == f"Connected {ME}. The next sync reads it.\n"
    tick(profile)
    assert len(profile.sent) == 1 and "Priya" in profile.sent[0]
    driver.move(handle, "Archive")
    tick(profile, 35)
    with driver.client() as client:
        client.rename_folder("Archive", "보관함")
    tick(profile, 35)
    with profile.runtime() as runtime:
        assert len(runtime.store.items.open("reply_owed")) == len(profile.sent) == 1
    answer = {"sender": ME, "to": "priya@example.org", "sent_at": profile.now, "reply_to": "a"}
    driver.add(raw_mail("b", "Here is the quote: 400 EUR.", **answer), "Sent")
    tick(profile)
    with profile.runtime() as runtime:
        assert not runtime.store.items.open("reply_owed")
    holders = [
        path
        for path in scratch_home.rglob("*")
        if path.is_file() and b"word\\" in path.read_bytes()
    ]
    assert holders == saved(profile) != []
    run_cli("disconnect", ME)
    assert not saved(profile)


@pytest.mark.imap
def test_setup_status_doctor_forget_and_purge_all_know_the_mailbox(driver, profile, monkeypatch):
    monkeypatch.setenv("PATH", "")  # no Hermes
    profile.now = datetime.now(UTC)
    handle = driver.add(
        raw_mail("a", "Could you send the quote?", sent_at=profile.now), received=profile.now
    )
    connect(driver)
    talk = run_cli("setup", input="y\nnone\n")
    assert "Mailbox of" not in talk.output and f"Read {ME}." in talk.output, talk.output
    assert "Priya" in run_cli("list").output
    assert re.search(rf"source +healthy +fresh {ME}", run_cli("status").output)
    assert re.search(r"(?im)^ok +source 1 \(imap\)", run_cli("doctor").output), run_cli(
        "doctor"
    ).output
    run_cli("forget", "priya@example.org", "--yes")
    driver.move(handle, "Archive")
    tick(profile)
    assert "Priya" not in run_cli("list").output
    run_cli("purge", "--yes")
    assert not saved(profile)


@pytest.mark.imap
def test_nothing_is_saved_unless_the_login_works(driver, profile):
    before = profile.home.config.read_text()
    for password, words in (("hunter2", "refused the login"), ("", "standard input")):
        result = connect(driver, password)
        assert result.exit_code and words in result.stderr and "hunter2" not in result.output
    assert (profile.home.config.read_text(), saved(profile)) == (before, [])


@pytest.mark.imap
def test_the_command_in_the_notice_mends_a_revoked_password_at_once(driver, profile):
    assert "no Sent folder" in connect(driver).output
    with profile.runtime() as runtime:
        secrets_of(runtime.store.binding).set(runtime.settings.sources[0].secret_name, "revoked")
    tick(profile)
    tick(profile)
    (notice,) = profile.sent
    assert (
        run_cli(*notice.partition("Run: hermes-proactive ")[2].split(), input=PASSWORD).exit_code
        == 0
    )
    tick(profile)
    assert "again" in profile.sent[1] and len(saved(profile)) == 1


@pytest.mark.parametrize(
    "arguments, typed, server",
    [
        (["Dana@GMail.com"], "", ("imap.gmail.com", 993)),
        (["dana@me.com"], "", ("imap.mail.me.com", 993)),
        (["dana@163.com"], "", ("imap.163.com", 993)),
        ([ME, "--host", "Fastmail"], "", ("imap.fastmail.com", 993)),
        ([], "\nnaver\n", ("imap.naver.com", 993)),
        ([ME, "--starttls"], "Mail.Example.com\n", ("mail.example.com", 143)),
    ],
)
def test_the_server_follows_from_the_address_or_is_asked_for(
    profile, looked_up, arguments, typed, server
):
    result = run_cli("connect", "imap", *arguments, input=f"{typed}secret\n")
    assert looked_up == [server] and f"Reading {server[0]}:{server[1]} failed" in result.stderr


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["dana@hotmail.fr"], "Microsoft"),
        (["dana"], "not one mail address"),
        ([ME, "--host", "a b"], "host"),
    ],
)
def test_what_cannot_work_is_refused_before_a_password_is_asked_for(
    profile, looked_up, arguments, words
):
    result = run_cli("connect", "imap", *arguments)
    assert result.exit_code and words in result.stderr and not looked_up


def test_making_the_sources_imports_no_client():
    sources = "hermes_proactive.adapters.sources"
    code = f"import sys, {sources}.imap.source, {sources}.calendars.webcal; print(*sys.modules)"
    modules = subprocess.check_output(
        [sys.executable, "-c", code], text=True, cwd=ROOT / "scripts"
    ).split()
    assert "hermes_proactive.adapters.sources.calendars.webcal" in modules and not {
        "imapclient",
        "requests",
        "icalendar",
    } & set(modules)


@pytest.mark.imap
@pytest.mark.parametrize("starttls", [False, True])
def test_the_server_is_typed_with_its_port_and_starttls_is_found(driver, profile, starttls):
    server = driver.server
    port = server.plain_port if starttls else server.port
    flags = ["--user", driver.user, "--ca-file", server.ca_file]
    result = run_cli("connect", "imap", ME, *flags, input=f" {HOST}:{port}\n{PASSWORD}\n")
    assert f"Connected {ME}" in result.output, result.output
    with profile.runtime() as runtime:
        (entry,) = runtime.settings.sources
    assert (entry.host, entry.port, entry.starttls) == (HOST, port, starttls)


@pytest.mark.imap
def test_a_mailbox_and_a_calendar_take_six_answers(driver, tmp_path, monkeypatch):
    """With nothing to go by: no Hermes, a server's clock and an unknown provider."""
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr("hermes_proactive.cli.interview.get_localzone_name", lambda: "Etc/UTC")
    server = driver.server
    mailbox = f"{HOST}:{server.plain_port} --user {driver.user} --ca-file {server.ca_file}"
    calendar = ROOT / "data" / "calendars" / "work.ics"
    answers = [ME, "Munich", "", mailbox, PASSWORD, str(calendar)]
    talk = run_cli("setup", input="".join(f"{answer}\n" for answer in answers))
    assert talk.exit_code == 0, talk.output
    assert f"Read {ME}." in talk.output and "work.ics.\n" in talk.output
