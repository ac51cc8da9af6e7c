from dataclasses import replace
from itertools import permutations

import pytest

from hermes_proactive.model.loops import CONFIDENT
from hermes_proactive.model.steps import CLOSING_STEPS
from hermes_proactive.rules.reading.reader import read
from tests.benchmarks.reading_quality import open_loops
from tests.rules.reading.samples import DANA, LENA, OWNER, TOM, exchange, fold, mail, threads

ASK = "Could you send me the contract by 17:03 on Thursday?"
PROMISE = "I'll send you the quote by Thursday."

OPEN_STEPS = ("asked", "promised", "acknowledged", "chased", "rescheduled", "bounced")


def states(letters, owner=OWNER):
    loops = fold(letters, owner)
    assert all(loop.step in (OPEN_STEPS if loop.open else CLOSING_STEPS) for loop in loops)
    return {loop.kind: (loop.open, loop.step) for loop in loops}


KNOWN_MISSES = {
    "d042": "the deadline is the date of a payment run",
    "sb060": "an excuse in unusual words passes for an answer",
    "sb061": "small talk passes for an answer",
    "sb081": "a request for approval takes only a marked deadline",
    "sb129": "the promise is undated and depends on a neighbour",
}


@pytest.mark.parametrize(
    "thread",
    [
        pytest.param(
            one, id=one["id"], marks=[pytest.mark.xfail(reason=why, strict=True)] if why else []
        )
        for one in threads("phrasings") + threads("situations")
        for why in [KNOWN_MISSES.get(one["id"])]
    ],
)
def test_labelled_threads(thread):
    found = {loop.kind: loop.due and loop.due.day.isoformat() for loop in open_loops(thread)}
    assert found == {loop["kind"]: loop["due"] for loop in thread["open"]}


@pytest.mark.parametrize(
    ("sender", "body", "kind", "due"),
    [
        (TOM, ASK, "reply_owed", "2027-03-04T17:03:00+01:00"),
        (
            TOM,
            "Could you vote in poll 1 by 11:00 today?",
            "reply_owed",
            "2027-03-01T11:00:00+01:00",
        ),
        (TOM, "Could you look at item 1 for me?", "reply_owed", None),
        (TOM, "Hi Dana,\n\nWhich of the two logos do you prefer?\n\nTom", "reply_owed", None),
        (
            TOM,
            "This is an emergency. Please send me the figures by tomorrow.",
            "reply_owed",
            "2027-03-02",
        ),
        (
            TOM,
            "Could you review media:~/a.txt and [this](https://x.example/a) by Tuesday?",
            "reply_owed",
            "2027-03-02",
        ),
        (TOM, "Can you confirm the room for the meeting on Friday?", "reply_owed", None),
        (TOM, "Could you book the room for the workshop by Friday?", "reply_owed", "2027-03-05"),
        (TOM, "Could you let me know if you can come by Friday?", "reply_owed", "2027-03-05"),
        (TOM, "Could you check the meeting notes today?", "reply_owed", "2027-03-01"),
        (TOM, "목요일까지 견적서 보내주실 수 있을까요?", "reply_owed", "2027-03-04"),
        (TOM, "请在周四之前把合同发给我。", "reply_owed", "2027-03-04"),
        (TOM, "Pourriez-vous m'envoyer le devis d'ici jeudi ?", "reply_owed", "2027-03-04"),
        (TOM, PROMISE, "waiting", "2027-03-04"),
        (DANA, "Can you confirm the budget for the second phase?", "waiting", None),
        (
            DANA,
            "I'll send you the slides by 8:30am on Thursday.",
            "promise",
            "2027-03-04T08:30:00+01:00",
        ),
        (DANA, "I'll send the notes by Friday.", "promise", "2027-03-05"),
        (DANA, "I will review the draft by Friday.", "promise", "2027-03-05"),
        (DANA, "I'll send you the photos.", "promise", None),
        (DANA, "Je vous enverrai le devis jeudi.", "promise", "2027-03-04"),
        (DANA, "목요일까지 견적서 보내드리겠습니다.", "promise", "2027-03-04"),
        (DANA, "我会在周四之前把报价发给你。", "promise", "2027-03-04"),
    ],
)
def test_plain_requests_and_promises_are_confident(sender, body, kind, due):
    (loop,) = fold(exchange((sender, body)), OWNER)
    assert (loop.kind, loop.due and loop.due.isoformat(), loop.person.name) == (
        kind,
        due,
        "Tom Becker",
    )
    assert loop.confidence >= CONFIDENT
    assert loop.quote in body
    assert loop.by_owner == (sender == DANA)


@pytest.mark.parametrize(
    ("reply", "state"),
    [
        ((DANA, "Signed contract attached."), (False, "delivered")),
        ((DANA, "Thanks, will look."), (True, "acknowledged")),
        ((DANA, "Thanks, I'll take a look."), (True, "acknowledged")),
        ((DANA, "Got it, thanks!\n\nDana"), (True, "acknowledged")),
        ((DANA, "I haven't signed it yet."), (True, "acknowledged")),
        ((DANA, "Sorry, I can't sign this."), (False, "declined")),
        ((DANA, "Lena will send it to you."), (False, "handed_off")),
        ((TOM, "Never mind, I found it."), (False, "withdrawn")),
        ((TOM, "Any news on this?"), (True, "chased")),
        ((TOM, "No rush after all. Could you send it by 11 March instead?"), (True, "rescheduled")),
        ((TOM, "I don't need it until Friday."), (True, "rescheduled")),
    ],
)
def test_what_a_reply_does_to_a_request(reply, state):
    assert states(exchange((TOM, ASK), reply)) == {"reply_owed": state}


def test_a_promise_replaces_the_request_and_inherits_its_deadline():
    request, promise = fold(exchange((TOM, ASK), (DANA, "Will do.")), OWNER)
    assert (request.open, request.step) == (False, "became_promise")
    assert (promise.open, promise.due, promise.quote, promise.by_owner) == (
        True,
        request.due,
        ASK,
        False,
    )
    assert promise.about == ("<1@mail.example>", "<0@mail.example>")


def test_order_and_duplicates_do_not_matter():
    letters = exchange((TOM, ASK), (DANA, PROMISE), (DANA, "Here is the quote, as promised."))
    assert states(letters)["promise"] == (False, "delivered")
    assert all(
        fold([*order, order[0]], OWNER) == fold(letters, OWNER) for order in permutations(letters)
    )


def test_a_second_request_is_a_loop_of_its_own():
    letters = exchange(
        (TOM, ASK), (TOM, "Could you also pay the invoice by Tuesday?"), (DANA, "Invoice paid.")
    )
    assert [loop.due.day.day for loop in fold(letters[:2], OWNER)] == [4, 2]
    contract, invoice = fold(letters, OWNER)
    assert (contract.open, contract.quote, invoice.open) == (True, ASK, False)


@pytest.mark.parametrize(
    "reply",
    [
        mail("Contract attached.", DANA, [TOM], number=1, draft=True),
        mail(
            "Contract attached.", DANA, [TOM], number=1, headers={"auto-submitted": "auto-replied"}
        ),
        mail("Here is what Tom wants, so you know.", DANA, [LENA], number=1),
        mail("Contract attached.", DANA, [DANA], number=1),
    ],
    ids=["draft", "auto-reply", "forward", "note to self"],
)
def test_mail_that_settles_nothing(reply):
    assert states([read(mail(ASK), OWNER), read(reply, OWNER)]) == {"reply_owed": (True, "asked")}


@pytest.mark.parametrize(("name", "still_open"), [("contract.pdf", False), ("image001.png", True)])
def test_an_attachment_delivers_unless_it_is_a_signatures_picture(name, still_open):
    reply = mail("", DANA, [TOM], number=1, attachments=(name,))
    assert states([read(mail(ASK), OWNER), read(reply, OWNER)])["reply_owed"][0] == still_open


def test_a_bounce_leaves_the_owner_waiting():
    letters = [
        *exchange((DANA, ASK)),
        read(mail("No such user.", "mailer-daemon@mx.example", number=1), OWNER),
    ]
    (loop,) = fold(letters, OWNER)
    assert (loop.open, loop.step, len(loop.about)) == (True, "bounced", 2)


def test_an_alias_learned_later_changes_whose_letter_it_is():
    letter = read(mail(PROMISE, "Dana <d@weiss.example>", [TOM]), OWNER)
    assert states([letter]) == {}
    assert states(
        [letter], replace(OWNER, addresses=OWNER.addresses | {"d@weiss.example"})
    ).keys() == {"promise"}


@pytest.mark.parametrize(
    ("body", "to", "cc", "confident"),
    [
        (ASK, [LENA], [DANA], None),
        (f"Lena, {ASK.lower()}", [LENA, DANA], [], None),
        (f"Hi Lena,\n\n{ASK}", [DANA], [LENA], None),
        (f"Dana, {ASK.lower()}", [LENA], [DANA], True),
        (f"Dear Ms Weiss,\n\n{ASK}", [LENA, DANA], [], True),
        (f"Thanks Lena. {ASK}", [DANA], [], True),
        (ASK, [LENA, DANA], [], True),
        (ASK, [DANA, *(f"p{n}@example.org" for n in range(20))], [], False),
    ],
)
def test_whom_a_request_is_for(body, to, cc, confident):
    loops = fold([read(mail(body, TOM, to, cc=cc), OWNER)], OWNER)
    assert next((loop.confidence >= CONFIDENT for loop in loops), None) == confident


@pytest.mark.parametrize(
    "question",
    ["When are you free to meet?", "When could we have a call?", "Can you make Thursday?"],
)
def test_agreeing_to_meet_is_no_promise(question):
    assert states(exchange((TOM, question), (DANA, "Yes, Thursday works."))) == {
        "reply_owed": (False, "answered")
    }


@pytest.mark.parametrize(
    "reply", ["Great, thanks!", "No need to rush.", "Don't worry about the formatting."]
)
def test_a_friendly_reply_leaves_a_promise_open(reply):
    assert states(exchange((DANA, PROMISE), (TOM, reply))) == {"promise": (True, "promised")}


def test_a_long_thread_keeps_an_old_open_loop_and_the_latest_closed_one():
    chatter = [(TOM, "Which room is it in?"), (DANA, "The big one.")] * 40
    letters = exchange((TOM, PROMISE), *chatter)
    assert states(letters) == {"waiting": (True, "promised"), "reply_owed": (False, "answered")}
