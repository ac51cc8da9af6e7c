import re
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime
from html import unescape
from urllib.parse import urlsplit

import psutil
import pytest
import requests

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.adapters.store.database import connect
from hermes_proactive.dashboard.view import look, page_values
from tests.support.mail import raw_mail
from tests.support.needs import ROOT
from tests.support.profile import Profile, run_cli
from tests.support.week import DANA, event, mail, played, step

CANARY = "Zed Canary <zed@canary.example>"


@pytest.fixture
def profile(tmp_path):
    folder = tmp_path / "canary"
    folder.mkdir()
    sources = [
        {"type": "mail", "path": str(folder / "mail")},
        {"type": "calendar_url", "name": "Canary club"},
    ]
    profile = Profile(folder, sources=sources)
    profile.now = datetime.now(UTC)
    profile.maildir.add(
        raw_mail("a", "Could you feed the canary?", sender=CANARY, sent_at=profile.now)
    )
    profile.maildir.add(b"canary")
    profile.run("sync", "gate", "deliver")
    return profile


def opened(server):
    web = requests.Session()
    return web, web.post(server.url, {"code": server.code})


def words(answer):
    assert answer.status_code == 200
    return " ".join(unescape(re.sub(r"(?s)<style.*</style>|<[^>]*>", " ", answer.text)).split())


def test_the_command_prints_its_address_and_code_and_nothing_more(profile, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    command = [sys.executable, "-m", "hermes_proactive", "dashboard", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=ROOT / "scripts", **pipes) as process:
        try:
            url, code = process.stdout.readline().strip(), process.stdout.readline().split()[-1]
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\w+", url)
            assert [one.laddr.ip for one in psutil.Process(process.pid).net_connections()] == [
                "127.0.0.1"
            ]
            page = requests.Session().post(url, {"code": f" {code.lower()} "})
            assert "Reply owed" in words(page) and page.url == url
            assert (
                "Address already in use"
                in run_cli("dashboard", "--port", urlsplit(url).port).stderr
            )
        finally:
            process.terminate()
        assert process.stdout.read() == ""


def test_it_needs_a_profile():
    assert "hermes-proactive setup" in run_cli("dashboard").stderr


def test_only_the_code_opens_it_and_only_once(profile, serve):
    server = serve(lambda: look(profile.home, True))
    for options in (
        {},
        {"params": {"code": server.code}},
        {"headers": {"Cookie": server.cookie[:-1] + "é"}},
    ):
        assert "Inbox" not in requests.get(server.url, **options).text
    web, page = opened(server)
    assert "Inbox" in words(page) and "Inbox" in words(web.get(server.url))
    assert (
        f"Path={server.page_path}; HttpOnly; SameSite=Strict"
        in page.history[0].headers["Set-Cookie"]
    )
    assert (
        "default-src 'none'" in page.headers["Content-Security-Policy"]
        and server.code not in page.text
    )
    assert page.headers["Cache-Control"] == "no-store"
    assert opened(server)[1].status_code == 403


@pytest.mark.parametrize("wrong, status", [(4, 200), (5, 403)])
def test_five_guesses_are_allowed(profile, serve, wrong, status):
    server = serve(lambda: look(profile.home, False))
    for guess in ["AAAA", "", "é", b"\xff", "0"][:wrong]:
        assert requests.post(server.url, {"code": guess}).status_code == 403
    assert opened(server)[1].status_code == status


def test_other_hosts_origins_and_methods_are_refused_and_use_no_guess(profile, serve):
    server = serve(lambda: look(profile.home, True))
    port, form = server.server_port, {"code": server.code}
    foreign = [{"Host": f"other.example:{port}"}, {"Host": "127.0.0.1"}, {"Origin": "null"}]
    for headers in [*foreign, {"Origin": "http://other.example"}]:
        assert requests.post(server.url, form, headers=headers).status_code == 403
    assert requests.post(server.url, "x" * 2000).status_code == 400 and server.tries == 5
    web, _ = opened(server)
    assert (
        web.get(
            server.url, headers={"Host": f"other.example:{port}", "Cookie": server.cookie}
        ).status_code
        == 403
    )
    assert [web.put(server.url).status_code, web.get(server.url + "store.db").status_code] == [
        501,
        404,
    ]


def test_looking_changes_nothing_in_the_store(profile, serve):
    def dump():
        with closing(connect(profile.home.store)) as connection:
            return list(connection.iterdump())

    update_settings(
        profile.home.config, {"nudges_per_day": 2}
    )  # any other command would record this
    before = dump()
    assert "nudge · 0 of 2" in words(opened(serve(lambda: look(profile.home, True)))[1])
    assert dump() == before


def test_paths_names_and_errors_are_masked(profile, serve):
    masked, shown = (
        opened(serve(lambda reveal=reveal: look(profile.home, reveal)))[1]
        for reveal in (False, True)
    )
    assert "canary" not in masked.text.lower() and "needs attention" in words(masked)
    assert "stale Source 2 (calendar) not read yet" in words(masked)
    assert "connect calendar --name 'Canary club'" in words(shown) and "Zed Canary" in words(shown)


def test_a_store_that_will_not_open_is_named_by_its_code(profile, serve):
    server = serve(lambda: look(profile.home, False))
    profile.home.store.write_bytes(b"x" * 4096)
    page = opened(server)[1]
    assert page.status_code == 500 and "store_damaged" in page.text


def test_a_day_in_full_and_masked(serve):
    steps = [
        mail("2027-01-12T10:00", "old", DANA, CANARY, "Thanks, it was a pleasure."),
        step("01 07:00", presence={"app": "Canary Studio", "idle": False}),
        mail(
            "02 09:00", "m1", CANARY, DANA, "Could you send me the canary by 5 pm today?", "Canary"
        ),
        event(
            "02 09:00", "e1", "Canary review", "02 13:30", "02 14:30", guests=["tom@becker.example"]
        ),
        step("02 14:20", channel="lossy"),
        step("02 14:40", channel="up"),
        step("02 14:45", say="draft {m1} The canary is on its way."),
    ]
    with played(*steps, start="01 20:00", end="02 15:00", language="fr") as player:
        masked, shown = (
            page_values(player.stage.runtime, reveal=reveal) for reveal in (False, True)
        )
    masked, shown = (opened(serve(lambda values=values: values))[1] for values in (masked, shown))
    assert not re.search(r"(?i)canary|zed|dana|example", masked.text)
    for page in map(words, (masked, shown)):
        assert "held during your meeting, until 14:30" in page and "nudge · 1 of 4" in page
        assert re.search(
            r"Drafts \d.*Proposals \d proposed Send .*Unknown outcomes nudge .* today at 14:30",
            page,
        )
    assert "canary studio" in words(shown).lower() and "a request from Zed: “" in words(shown)
