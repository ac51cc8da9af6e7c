"""From a birthday to a booking, and a long reply, through a real gateway and Telegram's adapter."""

import re
from datetime import datetime, time, timedelta
from functools import partial
from zoneinfo import ZoneInfo

import pytest

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.model.home import Home
from hermes_proactive.wiring import open_runtime
from tests.install.test_real_loop import afternoon_zone
from tests.support.chat import OWNER, Handler
from tests.support.hermes import real_hermes, wait_for
from tests.support.mail import ME, raw_mail
from tests.support.myworld import EVENTS, World
from tests.support.writes import CODE, WRITES, WritableGoogle, link_world, parsed

pytestmark = [pytest.mark.hermes, pytest.mark.actions, pytest.mark.xdist_group("writes")]


@pytest.fixture(scope="module")
def hermes(tmp_path_factory):
    with real_hermes(tmp_path_factory.mktemp("writes"), "telegram") as hermes:
        hermes.zone = ZoneInfo(afternoon_zone())
        options = [
            "--me",
            ME,
            "--timezone",
            hermes.zone.key,
            "--channel",
            "telegram",
            "--owner",
            str(OWNER),
        ]
        hermes.proactive("setup", "--yes", *options, "--active", "--hermes", hermes.executable)
        update_settings(hermes.state / "config.json", {"actions.send": True})
        (hermes.home / "cron" / "jobs.json").unlink()  # the tests say when a job runs
        hermes.start_gateway()
        yield hermes
        assert not hermes.server.model_calls


def connect(hermes, link, kind):
    """Returns the number of the item of that kind."""
    with open_runtime(Home(hermes.home)) as runtime:
        link(runtime)
        hermes.call(hermes.python, hermes.home / "scripts" / "proactive-sync.py")
        return runtime.store.items.open(kind)[0].number


def ask(hermes, text, until):
    seen = len(hermes.server.messages)
    hermes.server.say(text)
    wait_for(lambda: any(re.search(until, one.text) for one in hermes.server.messages[seen:]), 90)
    return [one.text for one in hermes.server.messages[seen:]]


def test_from_a_birthday_to_time_for_the_present_on_the_emulator(hermes, emulator):
    now = datetime.now(hermes.zone)
    world, day, shopping = (
        World(emulator, now=now),
        now.date() + timedelta(7),
        now.date() + timedelta(2),
    )
    dates = {"start": {"date": str(day)}, "end": {"date": str(day + timedelta(1))}}
    world.call(
        "POST", EVENTS, {"summary": "Mum's birthday", "recurrence": ["RRULE:FREQ=YEARLY"], **dates}
    )
    number = connect(hermes, partial(link_world, world), "occasion")
    wait_for(
        lambda: any(
            f"{number}  Mum's birthday is in a week" in one.text for one in hermes.server.messages
        )
    )

    preview, last = ask(hermes, f"book {number} {shopping:%A} 12:00", CODE)
    assert f"{shopping} 12:00–12:30" in preview
    ask(hermes, f"go {CODE.search(last)[0]}", "^Done")
    ask(hermes, f"go {CODE.search(last)[0]}", "wrong, used")
    (booked,) = [
        one
        for one in world.call("GET", EVENTS)["items"]
        if one["summary"] == "Prepare: Mum's birthday"
    ]
    assert datetime.fromisoformat(booked["start"]["dateTime"]) == datetime.combine(
        shopping, time(12), hermes.zone
    )
    assert "Mum's birthday" in ask(hermes, "/nudge", ".")[0]


def test_a_long_body_full_of_markup_is_shown_whole_before_its_code(hermes, monkeypatch):
    line = r"*a* **b** _c_ <a@b> `d` ``e`` ~~f~~ ||g|| \* [h](i) &amp; https://example.org/a_b_c"
    body = "\n".join(
        ["# Terms", "| x | y |", "|---|---|", *(f"> {n} {line}" for n in range(40)), "`"]
    )
    with WritableGoogle() as google:
        google.account().add(
            raw_mail("a", "Could you send me the quote?", sent_at=datetime.now(hermes.zone))
        )
        number = connect(hermes, partial(google.link, write=True), "reply_owed")

        take, tried = Handler.take, []

        def refuse_the_end(handler, chat, text, receipt):
            tried.append(text)
            handler.server.delivery = "down" if "> 39 " in text else "up"
            take(handler, chat, text, receipt)

        with monkeypatch.context() as patch:
            patch.setattr(Handler, "take", refuse_the_end)
            hermes.server.say(f"draft {number} {body}")
            wait_for(lambda: "> 39 " in "".join(tried), 90)
            ask(hermes, "/nudge help", "snooze")
        assert not any(map(CODE.search, tried))

        *parts, last = ask(hermes, f"draft {number}", CODE)
        fields, *pieces = (
            piece for part in parts for piece in re.findall(r"(?s)```\n(.*?)\n```", part)
        )
        assert "priya@example.org" in fields and len(pieces) > 1 and "".join(pieces) == body
        ask(hermes, f"go {CODE.search(last)[0]}", "^Done")
        (call,) = google.calls(WRITES)
        assert parsed(call.json).get_content().splitlines() == body.splitlines()
