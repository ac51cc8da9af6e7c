"""A sentence is cut down to what it asks or promises, and nothing is added to it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hermes_proactive.model.people import Owner
from hermes_proactive.rules.reading.setting import Setting
from hermes_proactive.rules.wording.gist import LONGEST, gist, needs_context
from tests.support.mail import NOW

WRITTEN = Setting.of_mail(NOW, Owner(frozenset(), "UTC"))


@pytest.mark.parametrize(
    ("sentence", "heart"),
    [
        ("Dana, could you send me the certificate by Friday?", "send me the certificate"),
        ("I'll get the revised quote to you by Friday.", "get the revised quote to you"),
        ("Hi Dana, which of the two logos do you prefer?", "which of the two logos do you prefer?"),
        ("When you have a moment, please sign the lease, thanks!", "sign the lease"),
        ("Please send the keys by Friday to my office.", "send the keys … to my office"),
        ("Please call the bank so that we can go ahead.", "call the bank"),
        ("Is that because the new price is higher?", "Is that because the new price is higher?"),
        ("Call me when you get a chance.", "Call me"),
        ("Would you just like me to post it?", "Would you just like me to post it?"),
        ("I'll send the last draft, probably on Monday.", "send the last draft"),
        ("Please review.", "Please review"),
        ("Please do not book the room yet.", "do not book the room yet"),
        ("I will not have the figures.", "I will not have the figures"),
        ("Does Friday at 3pm work for a call?", "Does Friday at 3pm work for a call?"),
        ('Can you rename it to "Plan B" today?', "rename it to 'Plan B'"),
        ("Peux-tu m'envoyer le devis d'ici vendredi, s'il te plaît ?", "m'envoyer le devis"),
        ("Je t'envoie le contrat demain.", "Je t'envoie le contrat"),
        ("김 과장님, 금요일까지 견적서 보내 주세요.", "견적서 보내 주세요"),
        ("王总您好，请在周五前把合同发给我，谢谢。", "把合同发给我"),
    ],
)
def test_the_heart_of_a_sentence(sentence, heart):
    asks = not sentence.startswith(("I", "Je"))
    assert gist(sentence, asks=asks, written=WRITTEN) == heart


def test_a_sentence_that_asks_and_promises_gives_each_its_clause():
    sentence = "I will book the room, but could you send me the dates?"
    assert gist(sentence, asks=True) == "send me the dates"
    assert gist(sentence, asks=False).startswith("book the room")


def test_a_long_clause_is_cut_between_words():
    sentence = "Please update the agreement to reflect the pricing that we laid out in all of mine."
    assert (
        gist(sentence, asks=True)
        == "update the agreement to reflect the pricing that we laid out in all…"
    )


@given(st.lists(st.sampled_from(["please ", "I'll ", "by Friday", "请", "님, ", "? "]) | st.text()))
def test_a_gist_is_short_and_cannot_leave_its_quotation_marks(pieces):
    clause = gist("".join(pieces), asks=True, written=WRITTEN)
    assert len(clause) <= LONGEST + 1
    assert not set(clause) & set('"“”«»\n')


def test_a_clause_that_says_too_little_needs_its_subject():
    assert needs_context("review")
    assert needs_context("look it over and sign")
    assert not needs_context("send me the insurance certificate for the new van")
