"""The store joins conversations and closes loops across them, whichever mail it reads first."""

from datetime import timedelta

import pytest

from tests.support.mail import ME, NOW, raw_mail
from tests.support.profile import Profile

EARLIER = NOW - timedelta(hours=3)
PRIYA = "priya@example.org"
ASK = raw_mail("ask", "Which room is it in?", subject="Workshop", sent_at=EARLIER)
QUOTE = raw_mail("ask", "Could you send the quote by Thursday?", sent_at=EARLIER)


def from_owner(body, subject, to=PRIYA):
    return raw_mail("mine", body, sender=ME, to=to, subject=subject)


def open_after(tmp_path, mails):
    profile = Profile(tmp_path)
    for one in mails:
        profile.maildir.add(one)
        profile.run("sync")
    with profile.runtime() as runtime:
        return len(runtime.store.items.open())


@pytest.mark.parametrize("order", [1, -1], ids=["oldest first", "newest first"])
@pytest.mark.parametrize(
    ("mails", "left"),
    [
        ([ASK, from_owner("The big one.", "Re: Workshop")], 0),
        ([ASK, from_owner("The big one.", "Re: Workshop", to="tom@example.org")], 1),
        ([ASK, from_owner("The big one.", "Re: Picnic")], 1),
        ([QUOTE, from_owner("Here is the quote.", "For you")], 0),
    ],
    ids=["same subject", "other person", "other subject", "delivered in a new mail"],
)
def test_mail_without_references(tmp_path, mails, left, order):
    assert open_after(tmp_path, mails[::order]) == left
