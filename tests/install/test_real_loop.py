"""From the Skills Hub to an answered nudge, through a real Hermes.

Only the installer of dependencies is a stand-in.
"""

import mailbox
import os
import re
import shutil
import threading
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime

import pytest

from hermes_proactive.adapters.host.facts import read_facts
from hermes_proactive.install.bundle import export
from hermes_proactive.model.home import Home
from tests.support.chat import OWNER, STRANGER
from tests.support.hermes import real_hermes, wait_for
from tests.support.programs import UV, write_program

NAME, SUBJECT, THING = "Zephyrine", "Quokkaberry", "marmalade"


def afternoon_zone():
    """A zone in which it is now between 15:00 and 16:00, during the last call for 17:00."""
    offset = (15 - datetime.now(UTC).hour + 11) % 24 - 11
    return f"Etc/GMT{-offset:+d}"


def write_thread(folder):
    them, me = f"{NAME} Voss <{NAME.lower()}@example.org>", "Dana <dana@example.com>"
    thread = [
        (them, me, SUBJECT, f"Could you send me the {THING} quote?"),
        (me, them, f"Re: {SUBJECT}", f"I'll send you the {THING} quote today."),
    ]
    box = mailbox.Maildir(folder)
    for number, (sender, to, subject, body) in enumerate(thread):
        mail = EmailMessage()
        mail["From"], mail["To"], mail["Subject"], mail["Message-ID"] = (
            sender,
            to,
            subject,
            f"<{number}@example.org>",
        )
        mail["Date"] = format_datetime(datetime.now(UTC) - timedelta(hours=2 - number))
        if number:
            mail["In-Reply-To"] = "<0@example.org>"
        mail.set_content(body)
        box.add(mail)
    return str(folder)


def set_up(hermes, folder):
    """Returns the short command, as a function."""
    write_program(folder / "bin", "uv", UV)
    hermes.variables["PATH"] = os.pathsep.join(
        [str(folder / "bin"), str(hermes.programs), os.defpath]
    )
    cli = hermes.home / "skills" / "hermes-proactive" / "scripts" / "cli.py"
    answers = [
        "--me",
        "dana@example.com",
        "--timezone",
        afternoon_zone(),
        "--mail",
        write_thread(folder / "mail"),
    ]
    done = hermes.call(hermes.python, cli, "setup", "--yes", *answers)
    assert "Warning" not in done.stderr and "gateway start" in done.stdout
    assert THING in done.stdout, "what it would have said"
    assert [job["name"] for job in hermes.jobs()] == [
        f"proactive-{j}" for j in ("sync", "gate", "deliver", "dream")
    ]
    return lambda *words, **options: (
        hermes.call(hermes.user / ".local/bin/hermes-proactive", *words, **options).stdout
    )


def answer_to(server, text, **options):
    count = len(server.messages)
    server.say(text, **options)
    return wait_for(lambda: server.messages[count:], 60)[0].text


def look_again(hermes):
    for wake_up in hermes.state.glob("run/wake-*"):
        wake_up.unlink(missing_ok=True)
    hermes.call(hermes.python, hermes.home / "scripts" / "proactive-sync.py")


def nudges(server):
    return [
        message for message in server.messages if THING in message.text and "snooze" in message.text
    ]


def turn_on_and_get_nudged(hermes, command):
    server = hermes.server
    (welcome,) = server.messages
    assert "/nudge on" in welcome.text
    # Otherwise the day's digest would stand in for the last call.
    command("config", "digest.at", "20:00")
    hermes.start_gateway()
    answer_to(server, "/nudge on")
    look_again(hermes)
    (nudge,) = wait_for(lambda: nudges(server), 60)
    assert NAME in nudge.text and "today" in nudge.text
    return re.search(r"done (\d+)", nudge.text)[1]


@pytest.mark.hermes
def test_on_telegram_only_the_owner_is_obeyed_even_mid_turn_and_a_reinstall_loses_nothing(tmp_path):
    with real_hermes(tmp_path, "telegram", profile="work") as hermes:
        server, variables = hermes.server, hermes.home / ".env"
        # Hermes lets the stranger talk to the agent, so it is our check that stops them.
        variables.write_text(
            variables.read_text().replace(f"USERS={OWNER}", f"USERS={STRANGER},{OWNER}")
        )
        export(tmp_path / "bundle")
        said = hermes.hub(tmp_path / "bundle", "install", "{url}", "--yes", "--force")
        assert "Installed" in said, said
        # This Hermes needs --force for the bundle's size, and must have no other objection.
        (objection,) = re.findall(r"^ *(?:HIGH|CRITICAL) .*", said, re.MULTILINE)
        assert "(directory)" in objection
        assert (hermes.home / "skills/hermes-proactive/references/changelog.md").is_file()
        command = set_up(hermes, tmp_path)
        number = turn_on_and_get_nudged(hermes, command)

        assert NAME in answer_to(server, f"Done {number}.")
        answer_to(server, "/nudge add feed the newt tomorrow 9:00")
        assert not server.model_calls

        number = int(number) + 1
        server.say(f"done {number}", sender=STRANGER)
        # It is the agent that answers them.
        wait_for(lambda: any(message.chat == str(STRANGER) for message in server.messages), 60)
        assert "newt" in answer_to(server, "/nudge")

        thinking, released = threading.Event(), threading.Event()

        def slow(request):
            if "long story" in str(request["messages"]):
                thinking.set()
                released.wait(60)
            return "The model answered."

        server.model = slow
        server.say("Tell me a long story.")
        assert thinking.wait(60) and server.model_calls
        count = len(server.messages)
        server.say(f"done {number}")
        wait_for(lambda: any("newt" in message.text for message in server.messages[count:]), 60)
        released.set()
        wait_for(lambda: "The model answered." in server.messages[-1].text, 60)
        assert not [m for m in server.messages if m.chat == str(STRANGER) and "newt" in m.text]
        answer_to(server, "/nudge add water the ferns tomorrow 10:00")
        assert "FAIL" not in command("doctor")

        before, registered = read_facts(Home(hermes.home)), [job["id"] for job in hermes.jobs()]
        with (tmp_path / "bundle" / "scripts" / "plugin" / "plugin.yaml").open("a") as file:
            file.write("# the next release\n")
        assert "Updated 1" in hermes.hub(tmp_path / "bundle", "update")
        look_again(hermes)
        wait_for(
            lambda: (
                "next release" in (hermes.home / "plugins/hermes-proactive/plugin.yaml").read_text()
            ),
            60,
        )
        assert read_facts(Home(hermes.home)).code != before.code
        assert [job["id"] for job in hermes.jobs()] == registered
        look_again(hermes)
        listed = command("list")
        assert "ferns" in listed and THING not in listed and "newt" not in listed
        assert len(nudges(server)) == 1


@pytest.mark.hermes
def test_a_stock_hermes_nudges_once_with_no_model_and_no_plain_text_and_can_be_left_clean(tmp_path):
    with real_hermes(tmp_path) as hermes:
        skill = hermes.home / "skills" / "hermes-proactive"
        export(skill)  # what the Hub delivers, whatever the platform
        server, command = hermes.server, set_up(hermes, tmp_path)
        number = turn_on_and_get_nudged(hermes, command)
        assert NAME in answer_to(server, f"done {number}")
        hermes.stop_gateway()
        hermes.run_job("proactive-sync")
        assert len(nudges(server)) == 1 and not server.model_calls

        files = [
            path
            for name in ("proactive", "cron")
            for path in (hermes.home / name).rglob("*")
            if path.is_file()
        ]
        assert hermes.state / "store.db" in files
        files = [path for path in files if not path.is_relative_to(hermes.state / "venvs")]
        canaries = [word.lower().encode() for word in (NAME, SUBJECT, THING)]
        assert not [
            (path, word) for path in files for word in canaries if word in path.read_bytes().lower()
        ]

        count = len(server.messages)
        shutil.rmtree(skill)
        look_again(hermes)
        look_again(hermes)
        (told,) = server.messages[count:]
        assert "was removed" in told.text
        command("uninstall")
        assert not [
            *hermes.jobs(),
            *hermes.home.glob("scripts/*"),
            *hermes.home.glob("plugins/hermes-proactive"),
        ]
