import pytest

from hermes_proactive.rules.reading.origin import bare_subject
from hermes_proactive.rules.reading.reader import analyze, read
from tests.rules.reading.samples import MONDAY, OWNER, mail

OLD = "Could you send it?"


def own(text):
    return analyze(text, MONDAY, OWNER).own_text


@pytest.mark.parametrize(
    "history",
    [
        f"On Mon, 1 Mar 2027 at 09:12, Tom <tom@becker.example> wrote:\n> {OLD}",
        f"On Mon, Mar 1, 2027 at 9:12 AM Tom Becker <\ntom@becker.example> wrote:\n\n> {OLD}",
        f"On Mon, Mar 1, 2027 at 9:12 AM Tom <tom@becker.example>\nwrote:\n\n{OLD}",
        f"> On 1 Mar 2027, at 09:12, Tom wrote:\n>\n> {OLD}",
        f"Le 1 mars 2027 à 09:12, Tom a écrit :\n{OLD}",
        f"Am 01.03.27 um 09:12 schrieb Tom:\n> {OLD}",
        f"2027년 3월 1일 (월) 오전 9:12, 톰 <tom@becker.example>님이 작성:\n{OLD}",
        f"在 2027年3月1日，09:12，Tom 写道：\n{OLD}",
        f"2027-03-01 9:12 GMT+01:00 Tom <tom@becker.example>:\n{OLD}",
        f"-----Original Message-----\n{OLD}",
        f"------------------ 原始邮件 ------------------\n{OLD}",
        (
            "________________\nFrom: Tom\nSent: Monday, March 1, 2027 9:12 AM\nTo: Dana\n"
            f"Subject: Deal\n\n{OLD}"
        ),
        f"De : Tom <tom@becker.example>\nEnvoyé : lundi\nÀ : Dana\nObjet : Contrat\n\n{OLD}",
        f"보낸 사람: 톰\n보낸 날짜: 오전 9:12\n받는 사람: 다나\n제목: 계약\n\n{OLD}",
        (
            "\tTom Becker\n\t03/01/2027 09:12 AM\n\t\t\n\t\t To: Dana/BER\n\t\t cc:\n"
            f"\t\t Subject: Contract\n\n{OLD}"
        ),
        f"Begin forwarded message:\n\n{OLD}",
        f"Sent from my iPhone\n\n> {OLD}",
        f">>> Tom Becker 03/03/01 10:00AM >>>\n{OLD}",
        f"---- Replied Message ----\n{OLD}",
        f"From: Tom\nSent: Wednesday, March 3, 2027 10:00 AM\n{OLD}",
        f"Op 3 mrt. 2027 om 10:00 heeft Tom <tom@becker.example> het volgende geschreven:\n\n{OLD}",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_history_is_dropped(history, newline):
    assert own(f"Here it is.\n\n{history}\n".replace("\n", newline)) == "Here it is."


@pytest.mark.parametrize(
    "text",
    [
        "On Monday the auditor wrote:\nwe need more detail.",
        "Flight:\nFrom: Berlin\nTo: Paris\nDate: 3 March 10:00\n\nCan you book it?",
        "Hi,\nSent via DHL this morning.\nCould you confirm when it arrives?",
        "The trip:\nFrom: Berlin\nTo: Paris\nPlease book it.",
        "Details below.\nDate: 4 March, 14:00\nSubject: the budget\nBring numbers.",
        "On 4 March 2027 at 14:00 we have these items:\n- budget",
    ],
)
def test_the_senders_own_text_is_kept(text):
    assert own(text) == text


def test_inline_answers_are_kept():
    text = "On 1 Mar 2027, Tom wrote:\n> Which size?\nLarge.\n\n> Which colour?\n\nBlue."
    assert own(text).split() == ["Large.", "Blue."]


@pytest.mark.parametrize(
    "html",
    [
        (
            "<div>Fine.</div><div class='gmail_quote'>On 1 Mar 2027, Tom wrote:<blockquote>"
            f"{OLD}</blockquote></div>"
        ),
        f"<div>Fine.</div><hr><div id='divRplyFwdMsg'>From: Tom</div><div>{OLD}</div>",
        f"<p>Fine.</p><div style='DISPLAY: none'>{OLD}</div><!-- {OLD} --><script>{OLD}</script>",
        f"<p>Fine.<span style='font-size:0px'>{OLD}</span><span hidden>{OLD}</span></p>",
        "<div style='font-size:0'><p style='font-size:14px'>Fine.</p></div>",
    ],
)
def test_only_visible_html_of_the_senders_is_read(html):
    assert own(html) == "Fine."


@pytest.mark.parametrize(
    "ending",
    [
        "-- \nTom\nPlease rate our service by Friday",
        "Kind regards,\nT. Becker\nCould you spare a minute for our survey?",
        "Tom Becker\nPlease send invoices to accounts",
        "This message is confidential. If you are not the intended recipient, please delete it.",
    ],
)
def test_signatures_and_small_print_ask_nothing(ending):
    assert read(mail(f"The office has moved.\n\n{ending}"), OWNER).acts == ()


def test_a_postscript_and_a_wrapped_sentence_are_read():
    body = (
        "All fine here.\n\nBest,\nTom\n\n"
        "P.S. When you have a quiet moment, could you send me the\ncontract by Friday?"
    )
    (act,) = read(mail(body), OWNER).acts
    assert act.quote.endswith("send me the contract by Friday?")


@pytest.mark.parametrize(
    ("subject", "bare"),
    [
        ("Re: RE: Fwd: Plan", "Plan"),
        ("AW: Re[2]: Plan", "Plan"),
        ("TR : RE : Devis", "Devis"),
        ("回复：转发: 合同", "合同"),
        ("[team] Re: Plan", "[team] Plan"),
        ("Review: Plan", "Review: Plan"),
        ("Re:", ""),
    ],
)
def test_bare_subject(subject, bare):
    assert bare_subject(subject) == bare
