"""What every writer must do: one write for one approval, whatever goes wrong.

A test class inherits `ReplyContract`, `DraftContract` or `CalendarContract`, and gives a fixture
`provider`: one fresh account on a server on loopback, with these methods.

    link(runtime)          connect the account with write access; a second call grants it anew
    refuse()               have the server refuse the next write
    on_write(action)       call `action` once, when the next write has reached the server

For mail, where `mails` are parsed:

    receive(raw)           put a mail in the inbox
    delivered()            the mails that left
    sent(), drafts()       the mails in those folders

For a calendar:

    invite(start, end)     add the event "Talk", to which tom@example.org invites the owner
    retitle(title)         change that event, as its organizer would
    answer()               the owner's: "needsAction", "accepted" or "declined"
    events()               the (title, start) of each event that is not cancelled
    writes()               how many requests that change something have reached the server

The fixture `owner` is that of tests/adapters/writers/conftest.py.
"""

from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from hermes_proactive.adapters.config_file import update_settings
from tests.support.mail import ME, message_id, raw_mail
from tests.support.wire import cut_off
from tests.support.writes import executor_process

HOUR = timedelta(hours=1)
SOON = datetime.now(UTC).replace(hour=10, minute=0, second=0, microsecond=0) + timedelta(3)


class WriterContract:
    """Subclasses give the fixture `ready`, after which item 1 takes `command(n)`, and `made`."""

    pytestmark = pytest.mark.writers

    # False where a write can succeed and leave no trace in the account, as over plain SMTP.
    leaves_a_trace = True

    def command(self, turn):
        """What the owner types to propose a write that differs from that of any other turn."""
        raise NotImplementedError

    def made(self, provider, turn):
        """How often the write of that turn was made."""
        raise NotImplementedError

    def test_one_approval_makes_one_write(self, ready, provider):
        code = ready.code(self.command(1))
        assert self.made(provider, 1) == 0
        assert ready.say(f"go {code}").startswith("Done")
        assert "wrong, used" in ready.say(f"go {code}")
        ready.sync(5)
        assert (self.made(provider, 1), ready.state) == (1, "sent")

    def test_a_refusal_is_told_and_not_tried_again(self, ready, provider):
        provider.refuse()
        assert ready.do(self.command(1)).startswith("Not done")
        ready.sync(5)
        assert (self.made(provider, 1), ready.state) == (0, "not_sent")

    def test_a_new_grant_voids_the_code(self, ready, provider):
        code = ready.code(self.command(1))
        provider.link(ready.runtime)
        assert "changed after the preview" in ready.say(f"go {code}")
        assert self.made(provider, 1) == 0

    @pytest.mark.parametrize("killed", [False, True], ids=["connection lost", "killed"])
    def test_cut_off_at_any_point_it_writes_at_most_once_and_claims_no_more_than_it_knows(
        self, ready, provider, killed
    ):
        outcomes = set()
        for turn in count(1):
            proposal = ready.approve(self.command(turn))
            with cut_off(turn, killed=killed) as cut:
                ready.execute(proposal)
            ready.execute(proposal)
            outcomes.add((ready.state, self.made(provider, turn)))
            self.check_after_cut(ready, provider, turn)
            if not cut.happened:
                break
            ready.say("cancel 1")

        allowed = {("sent", 1), ("not_sent", 0), ("unknown", 0)}
        if not self.leaves_a_trace:
            allowed.add(("unknown", 1))
        assert outcomes <= allowed
        assert turn > 1 and ready.state == "sent"

    def check_after_cut(self, owner, provider, turn):
        """Whatever else must hold after each cut."""

    def test_a_real_executor_that_is_killed_while_it_writes_is_not_repeated(self, ready, provider):
        proposal = ready.approve(self.command(1))
        provider.on_write(lambda: process.kill())
        process = executor_process(proposal)
        assert process.wait(90) != 0
        for later in (3, 60):
            ready.sync(later)
        assert self.made(provider, 1) == 1
        assert ready.state == ("sent" if self.leaves_a_trace else "unproven")


def with_text(mails, turn):
    return [mail for mail in mails if f"Offer {turn}:" in mail.get_content()]


class MailContract(WriterContract):
    sends = True

    @pytest.fixture
    def ready(self, owner, provider):
        update_settings(owner.runtime.home.config, {"actions.send": self.sends})
        owner.runtime.load_settings()
        provider.link(owner.runtime)
        provider.receive(self.request())
        owner.sync()
        return owner

    def request(self):
        return raw_mail(
            "x" * 200,
            "Dana, could you send me the quote?",
            sender='"Müller, Zoë" <zoe@example.org>',
            subject="[EXTERNAL] Devis pour l'été, see https://example.org/a",
            sent_at=datetime.now(UTC) - HOUR,
            headers={"Cc": "tom@example.org", "References": message_id("first")},
        )

    def command(self, turn):
        return f"draft 1 Offer {turn}: 400 €.\n.\nDana"

    def made(self, provider, turn):
        return len(with_text(self.written(provider), turn))

    def written(self, provider):
        raise NotImplementedError

    def test_the_reply_is_as_previewed_and_in_its_thread(self, ready, provider):
        ready.do(self.command(1))
        (mail,) = self.written(provider)
        (to,) = mail["To"].addresses
        assert (to.display_name, to.addr_spec) == ("Zoë Müller", "zoe@example.org")
        assert (mail["From"], mail["Cc"], mail["Bcc"]) == (ME, "tom@example.org", None)
        assert mail["Subject"] == "Re: [EXTERNAL] Devis pour l'été, see https://example.org/a"
        assert mail["In-Reply-To"] == message_id("x" * 200)
        assert mail["References"].split() == [message_id("first"), message_id("x" * 200)]
        assert mail.get_content().splitlines() == ["Offer 1: 400 €.", ".", "Dana"]
        assert mail["Date"] and mail["Message-ID"]

    def test_a_new_mail_in_the_thread_voids_the_code(self, ready, provider):
        code = ready.code(self.command(1))
        news = {"sender": "zoe@example.org", "reply_to": "x" * 200, "sent_at": datetime.now(UTC)}
        provider.receive(raw_mail("b", "The rooms are on the third floor.", **news))
        assert "changed after the preview" in ready.say(f"go {code}")
        assert not self.written(provider)


class ReplyContract(MailContract):
    def written(self, provider):
        return provider.delivered()

    def check_after_cut(self, owner, provider, turn):
        if owner.state == "sent":
            assert len(with_text(provider.sent(), turn)) == 1

    def test_the_reply_is_in_sent_once_and_closes_the_loop(self, ready, provider):
        ready.do("draft 1 Here is the quote: 400 euros.")
        assert not ready.runtime.store.items.open("reply_owed")
        ready.sync(5)
        assert (len(provider.sent()), provider.drafts()) == (1, [])


class DraftContract(MailContract):
    sends = False

    def written(self, provider):
        return provider.drafts()

    def test_a_draft_goes_to_nobody_and_leaves_the_loop_open(self, ready, provider):
        assert ready.do("draft 1 Here is the quote: 400 euros.").startswith("Done: Save draft")
        ready.sync(5)
        assert (provider.delivered(), provider.sent()) == ([], [])
        assert ready.number("reply_owed") == 1


class CalendarContract(WriterContract):
    @pytest.fixture
    def ready(self, owner, provider):
        provider.link(owner.runtime)
        owner.sync()
        owner.say(f"/nudge add Buy flowers {SOON + timedelta(9):%Y-%m-%d} 09:00")
        return owner

    @pytest.fixture
    def invited(self, owner, provider):
        provider.link(owner.runtime)
        provider.invite(SOON, SOON + HOUR)
        owner.sync()
        return owner

    def command(self, turn):
        return f"book 1 {SOON:%Y-%m-%d} 12:00 Errand{'x' * turn}"

    def made(self, provider, turn):
        return [title for title, _ in provider.events()].count(f"Errand{'x' * turn}")

    def test_book_move_and_remove_are_one_request_each(self, ready, provider):
        ready.do(self.command(1))
        ((title, start),) = provider.events()
        assert f"{start.astimezone(ready.runtime.settings.zone):%H:%M}" == "12:00"
        ready.do("move 1 15:00")
        assert provider.events() == [(title, start + 3 * HOUR)]
        ready.do("remove 1")
        assert (provider.events(), provider.writes()) == ([], 3)

    @pytest.mark.parametrize(("verb", "answer"), [("accept", "accepted"), ("decline", "declined")])
    def test_an_answer_is_one_request_and_closes_the_item(self, invited, provider, verb, answer):
        assert invited.do(f"{verb} 1").startswith("Done")
        invited.sync(5)
        assert (provider.answer(), provider.writes()) == (answer, 1)
        assert not invited.runtime.store.items.open("invite")

    @pytest.mark.parametrize("moment", ["before the approval", "before the write", "during it"])
    def test_an_event_that_changed_meanwhile_is_not_overwritten(self, invited, provider, moment):
        if moment == "before the approval":
            code = invited.code("accept 1")
            provider.retitle("Other")
            assert invited.say(f"go {code}").startswith("Not done")
        else:
            proposal = invited.approve("accept 1")
            if moment == "during it":
                provider.on_write(lambda: provider.retitle("Other"))
            else:
                provider.retitle("Other")
            invited.execute(proposal)
            assert invited.state == "not_sent"
        assert (provider.events(), provider.answer()) == ([("Other", SOON)], "needsAction")
