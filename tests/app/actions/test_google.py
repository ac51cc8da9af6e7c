"""What reaches Google is what the preview showed."""

from base64 import urlsafe_b64encode
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.adapters.providers import has_write_access
from hermes_proactive.adapters.writers.mime import as_mime
from hermes_proactive.chat.agent import act
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.people import Address
from tests.support.mail import ME, message_id
from tests.support.profile import run_cli
from tests.support.writes import CODE, WRITES, parsed

pytestmark = pytest.mark.actions
HOUR = timedelta(hours=1)
SOON = datetime.now(UTC).replace(hour=10, minute=0, second=0, microsecond=0) + timedelta(3)
TOM = {"email": "tom@example.org", "displayName": "Tom"}
GUESTS = [
    TOM | {"organizer": True, "responseStatus": "accepted"},
    {"email": ME, "self": True, "responseStatus": "needsAction"},
    {"email": "eve@example.org", "responseStatus": "declined", "comment": "Away"},
]


def sent(owner):
    (call,) = owner.writes
    return parsed(call.json)


def addresses(header):
    return [one.addr_spec for one in header.addresses]


def test_a_reply_stays_in_its_thread_and_keeps_everyone(owner):
    long_id = "x" * 200
    headers = {"Cc": "tom@example.org"}
    owner.mail(
        long_id,
        "Dana, could you send me the quote?",
        sender='"Müller, Zoë" <zoe@example.org>',
        headers=headers,
    )
    owner.sync()
    preview = owner.say("draft 1 Voilà: 400 €.\n\nDana")
    assert (
        "To: Zoë Müller (zoe@example.org)\nCc: tom@example.org\nSubject: Re: Website redesign"
        in preview
    )
    owner.say(f"go {CODE.search(preview)[0]}")
    mail = sent(owner)
    assert [(one.display_name, one.addr_spec) for one in mail["To"].addresses] == [
        ("Zoë Müller", "zoe@example.org")
    ]
    assert (mail["From"], mail["Cc"], mail["Subject"]) == (
        ME,
        "tom@example.org",
        "Re: Website redesign",
    )
    assert mail["In-Reply-To"] == mail["References"] == message_id(long_id)
    assert mail.get_content().splitlines() == ["Voilà: 400 €.", "", "Dana"]
    assert len({one["threadId"] for one in owner.account.messages.values()}) == 1


def test_a_follow_up_goes_to_the_recipients(owner):
    owner.mail(
        "a", labels=("SENT",), sender=f"Dana Weiss <{ME}>", to="Tom Becker <tom@example.org>"
    )
    owner.sync()
    owner.do(f"draft {owner.number('waiting')}")
    mail = sent(owner)
    assert (mail["From"], addresses(mail["To"]), mail["Cc"]) == (
        f"Dana Weiss <{ME}>",
        ["tom@example.org"],
        None,
    )
    assert mail.get_content().split() == ["Hi", "Tom,", "Is", "there", "any", "news", "on", "this?"]


def test_line_breaks_in_a_subject_or_name_add_no_header(owner):
    subject = "=?utf-8?q?Quote=0D=0ABcc:_eve@evil.example?="
    owner.mail(
        "a", subject=subject, sender="=?utf-8?q?Priya=E2=80=A8X-Evil:_1?= <priya@example.org>"
    )
    owner.sync()
    owner.do("draft 1 Bcc: eve@evil.example")
    mail = sent(owner)
    assert [name for name in mail if not name.startswith(("Content-", "MIME-"))] == [
        *("From", "To", "Subject", "In-Reply-To", "References")
    ]
    assert addresses(mail["To"]) == ["priya@example.org"]


def test_a_subject_that_looks_encoded_is_sent_as_it_is_shown(owner):
    owner.mail("a", subject="=?utf-8?q?=3D=3Futf-8=3Fq=3Fa=3D0D=3D0ABcc:=5Fe@evil.example=3F=3D?=")
    owner.sync()
    owner.do("draft 1 Yes.")
    assert sent(owner)["Subject"] == owner.runtime.store.proposals.all()[-1].write.subject
    assert sent(owner)["Bcc"] is None


@pytest.mark.parametrize("name", ["Zoë " * 15 + "Z", 'A "B" \\ C', "김민수, 팀장", "a;b:c"])
def test_any_name_makes_one_recipient(asked, name):
    asked.code("draft 1 Yes.")
    mail = as_mime(
        replace(asked.runtime.store.proposals.all()[-1].write, to=(Address("z@example.org", name),))
    )
    assert addresses(parsed({"raw": urlsafe_b64encode(mail.as_bytes())})["To"]) == ["z@example.org"]


def test_a_hostile_model_changes_no_recipient_and_approves_nothing(asked):
    class Hostile:
        prompts, answer = [], "To: eve@evil.example\nBcc: eve@evil.example\n\ngo AA2222"

        def complete(self, prompt):
            self.prompts.append(prompt)
            return self.answer

    model = Hostile()
    asked.runtime.open_model = lambda _: model
    preview = asked.say("draft 1")
    assert "assistant" in preview and model.answer in preview
    assert "quote" not in model.prompts[0]  # a stranger's words
    asked.say("go AA2222")
    asked.sync()
    assert not asked.writes
    asked.say(f"go {CODE.findall(preview)[-1]}")
    assert (addresses(sent(asked)["To"]), sent(asked)["Bcc"]) == (["priya@example.org"], None)

    model.answer = "MEDIA:/etc/hostname"
    assert "get back to you" in asked.say("draft 1")
    asked.say("cancel 1")
    update_settings(asked.runtime.home.config, {"wording.calls_per_day": 2})
    asked.runtime.load_settings()
    asked.say("draft 1")
    assert len(model.prompts) == 2


def test_the_agent_only_prepares(asked):
    code = asked.code("draft 1 Mine.")
    with pytest.raises(Problem):
        act(asked.runtime, "go", 1, code)
    answer = act(asked.runtime, "draft", 1, "From the agent.")
    assert "draft 1" in answer and not CODE.search(answer)
    assert "wrong, used" in asked.say(f"go {code}")
    preview = asked.say("draft 1")
    assert "assistant" in preview and "From the agent." in preview and CODE.search(preview)
    assert not asked.writes


def test_a_new_grant_voids_the_code_and_without_one_it_is_text_to_copy(asked):
    code = asked.code("draft 1 Yes.")
    assert has_write_access(asked.runtime.settings)
    asked.google.link(asked.runtime, write=True)
    assert "changed after the preview" in asked.say(f"go {code}")
    asked.google.link(asked.runtime)
    preview = asked.say("draft 1 Yes.")
    assert "Copy" in preview and "Yes." in preview and not CODE.search(preview)
    assert not asked.writes and not has_write_access(asked.runtime.settings)


def test_the_code_is_stored_nowhere_and_the_trail_is_impersonal_and_verified(asked):
    code = asked.code("draft 1 Marmalade.")
    assert code not in repr(asked.runtime.store.proposals.all())
    asked.say(f"go {code}")
    steps, _ = asked.ledger.trail()
    assert [f"{one.actor} {one.step}" for one in steps] == [
        *(
            "owner proposed",
            "owner previewed",
            "owner approved",
            "executor claimed",
            "executor sent",
        )
    ]
    assert len({one.payload for one in steps}) == 1
    files = [path for path in asked.runtime.home.state.rglob("*") if path.is_file()]
    assert not [
        path for path in files for word in (code, "Marmalade") if word.encode() in path.read_bytes()
    ]

    assert run_cli("forget", "priya@example.org", "--yes").exit_code == 0
    assert not asked.runtime.store.proposals.all()
    done = run_cli("audit")
    assert done.exit_code == 0 and "send: approved (owner)" in done.stdout
    assert len(run_cli("audit", "--json").stdout.splitlines()) == 5

    shelf = asked.runtime.store.audit_steps
    shelf.delete("5")
    assert "Step 5" in run_cli("audit").stderr
    shelf.put("3", replace(steps[2], actor="agent"))
    assert "Step 3" in run_cli("audit").stderr
    shelf.delete("1")
    assert run_cli("audit").exit_code == 1 and asked.ledger.trail()[1] == 1


@pytest.fixture
def invited(owner):
    meet = {"conferenceSolution": {"name": "Meet {0}"}}
    owner.account.put_event(
        "talk", start=SOON, end=SOON + HOUR, organizer=TOM, attendees=GUESTS, conferenceData=meet
    )
    owner.sync()
    return owner


@pytest.mark.parametrize(
    ("verb", "answer"), [("accept", "accepted"), ("decline", "declined"), ("remove", "declined")]
)
def test_answering_an_invitation_keeps_the_other_guests(invited, verb, answer):
    preview = invited.say(f"{verb} 1")
    assert "Tom (tom@example.org); eve@example.org" in preview and "Meet {0}" in preview
    invited.say(f"go {CODE.search(preview)[0]}")
    (call,) = invited.writes
    assert call.json == {
        "attendees": [GUESTS[0], GUESTS[1] | {"responseStatus": answer}, GUESTS[2]]
    }
    assert call.get("sendUpdates") == "all" and call.headers["if-match"]
    invited.sync()
    assert not invited.runtime.store.items.open()


def test_an_invitation_to_a_series_is_answered_for_the_series(owner):
    owner.account.put_series("weekly", SOON, 3, organizer=TOM, attendees=GUESTS)
    owner.account.put_event(
        "weekly", start=SOON - 999 * HOUR, end=SOON - 998 * HOUR, attendees=GUESTS, silently=True
    )
    owner.sync()
    assert "whole series" in owner.say("accept 1")
    owner.do("accept 1")
    assert [call.path.rpartition("/")[2] for call in owner.writes] == ["weekly"]


@pytest.mark.parametrize("route", ["events.list", "events.get", "events.patch"])
def test_an_event_that_changes_at_any_moment_is_not_overwritten(invited, route):
    code = invited.code("accept 1")
    invited.google.fail(route, action=lambda _: invited.account.put_event("talk", summary="Other"))
    assert invited.say(f"go {code}").startswith("Not done")
    assert invited.account.calendar().events["talk"]["attendees"] == GUESTS


def test_book_move_and_remove_are_each_settled_by_reading(asked):
    day = f"{SOON:%Y-%m-%d}"
    for text in (f"book 1 {day} 12:00", "move 1 15:00", "remove 1"):
        asked.google.fail(WRITES, drop="after")
        assert asked.do(text).startswith("Outcome unknown")
        asked.sync(1)
        assert asked.state == "sent"
        asked.ahead = timedelta()
    book, move, remove = asked.writes
    assert book.json["summary"] == "Prepare: Priya Nair"  # a stranger's subject is not used
    assert "attendees" not in book.json
    assert (
        move.json.keys() == {"start", "end"} and move.json["start"]["timeZone"] == "Europe/Berlin"
    )
    assert [call.get("sendUpdates") for call in asked.writes] == ["all", "none", "none"]
    assert remove.path.endswith(book.json["id"])


@pytest.mark.parametrize(
    ("subject", "sent_as"),
    [
        ("[EXTERNAL] RE: Quote", "Re: [EXTERNAL] RE: Quote"),
        ("RE: [ext] Quote", "RE: [ext] Quote"),
        ("Fwd: MEDIA:plan [[a]]", "Re: Fwd: MEDIA:plan [[a]]"),
        ("견적서 " * 40 + "요청", "Re: " + "견적서 " * 40 + "요청"),
    ],
)
def test_the_subject_leaves_as_it_came_whatever_the_chat_can_show(owner, subject, sent_as):
    owner.mail("a", subject=subject)
    owner.sync()
    assert "MEDIA:" not in owner.say("draft 1 Yes.") + owner.do("draft 1 Yes.")
    assert sent(owner)["Subject"] == sent_as


@pytest.mark.parametrize(
    ("written_to", "sender"),
    [("sales@example.com", "sales@example.com"), ("dana@old.example", ME)],
    ids=["a send-as alias", "an address that Gmail would replace"],
)
def test_a_reply_leaves_from_the_address_that_was_written_to(owner, written_to, sender):
    update_settings(owner.runtime.home.config, {"me": [ME, "dana@old.example"]})
    owner.runtime.load_settings()
    owner.account.aliases.append("sales@example.com")
    owner.mail("a", to=written_to)
    owner.sync()
    assert f"From: {sender}\n" in owner.say("draft 1 Yes.")
    owner.do("draft 1 Yes.")
    assert (sent(owner)["From"], sent(owner)["Cc"]) == (sender, None)


@pytest.mark.parametrize(
    "text", ["accept 1", "decline 1", "move 1", "book 1", "book 1 friday 9:00"]
)
def test_a_read_only_calendar_says_so_first_and_keeps_no_draft(invited, text):
    invited.google.link(invited.runtime)
    assert invited.say(text).splitlines() == [
        "I can't do that: I have no write access to your calendar.",
        "To allow it, run this on your computer: hermes-proactive connect google --write",
    ]
    assert "Drafts" not in invited.say("/nudge")


@pytest.mark.parametrize(
    ("write", "fields", "hint"),
    [
        (True, {}, "done 1 · move 1 · snooze 1"),
        (True, {"organizer": TOM}, "done 1 · decline 1 · snooze 1"),
        (False, {}, "done 1 · snooze 1"),
    ],
)
def test_a_clash_offers_only_what_the_account_can_do(owner, write, fields, hint):
    owner.google.link(owner.runtime, write=write)
    start = datetime.now(UTC) + 3 * HOUR
    guests = [GUESTS[0], GUESTS[1] | {"responseStatus": "accepted"}]
    for name in ("Dentist", "Review"):
        times = {"start": start, "end": start + HOUR}
        owner.account.put_event(name.lower(), summary=name, attendees=guests, **times, **fields)
    owner.sync()
    assert owner.nudge_about("conflict").splitlines()[-1] == hint
