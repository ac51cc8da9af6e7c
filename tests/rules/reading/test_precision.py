"""Mail that must leave nothing open, and cues that belong to another sentence's business."""

import pytest

from tests.rules.reading.samples import DANA, OWNER, TOM, exchange, fold

# One thread a line. "T:" is Tom and "D:" is Dana; " | " separates the mails.
NOTHING_OPEN = """
T: The printer died again. Is there anything in this building that works? \
Anyway, have a good weekend.
T: Three hours on hold. Is this what my life has become? Never again.
T: We won the pitch! Not bad for a team of three, is it? Drinks are on me.
T: Snow in March. Seriously, who ordered this? Stay warm.
T: Ten years since we started. Doesn't time fly? Thinking of you.
T: Thanks for yesterday. Do let me know if you are ever in Leeds.
T: The files are in the folder. Let me know if you need anything else.
T: All went well. Please pass on my thanks to the team.
T: The office is shut on Monday. Please use the side door if you come in.
T: Here are the minutes. Please let me know if I missed anything.
T: Just a heads-up that the lift is out of order. Please don't use it.
T: We'll finish the kitchen on Saturday, with luck.
T: I'll call the plumber tomorrow, the tap is dripping again.
T: We're going to update our website in April.
T: I'll write my thesis over the summer.
T: Good news, the board said yes. We will sign the lease on Friday.
T: I'm away until 15 March and not reading mail. Please contact Lena for anything urgent.
T: Thank you for your message. Our office is closed until 8 March. \
Please call the hotline in an emergency.
T: Lovely evening. If this mail is not for you, please delete it and let us know.
D: I'll be at the dentist on Thursday, so I'll start late.
D: Thanks for the tip. I'll definitely check it out sometime.
D: What a day. Why do I do this to myself? Speak soon.
D: Invoice attached. Please let me know if anything is unclear.
D: Here are the final files. Hope you like them!
D: If we win the job, I'll send you a brief.
D: I would send it today but the client cancelled, so there is nothing to send.
D: Congratulations! You'll have to tell me all about it one day.
D: I'll bring the kids to the lake on Sunday.
T: Can you make the call at 3 tomorrow? | D: Sure.
T: Could you join us for lunch on Friday? | D: Of course, happy to.
T: Can we use your photo on the site? | D: Sure, go ahead.
T: Could you check figure 1? | D: Yes, it is right.
T: Could you check the totals? | D: Yes, they add up.
T: Could you double-check the address? | D: Yep, that's correct.
T: Could you look over the intro? | D: Looks good to me.
T: Could you send me the Wi-Fi password? | D: Sure, it's tulip425.
T: Could you give me Lena's number? | D: Of course: 0171 555 0100.
T: Could you send me the logo? | D: Attached. | T: Thanks! I can't see any problems.
T: Could you send me the logo? | T: Lena had a copy, so we're sorted.
T: Could you write the intro by Friday? | T: Lena's piece fills the page, so you can leave it.
T: Could you send me the logo? | D: Here you go. Does that work?
D: I'll send you the quote by Thursday. | D: Quote below. 400 euros for the lot.
D: Could you send me the schedule? | T: The old template is still in the shared folder. \
Here is the schedule, attached.
D: Could you send me the schedule? | T: The builders haven't finished yet. Schedule attached.
D: Could you send me the schedule? | T: We are working on the new brochure. \
https://files.example/schedule
D: Which room is it in? | T: The big one. We are still waiting for the caterers.
D: Which room is it in? | T: The big one. Lena is handling the catering.
T: Please plan to attend the safety briefing in room 4 on Thursday.
T: The new list is in the folder. Let me know if you need me to do anything further.
T: The call is booked. Please contact the help desk if you have difficulty dialling in.
T: Please call me (extension 214), or my colleague Lena, with any questions.
T: The plumber is going to check his diary and get back to me.
T: Lena is working on a fix and will let us know how to proceed.
T: Good luck with the move. Please keep me posted.
T: Check out this heron.
T: Jean beat us all at cards. Where does she get the energy? No need to write back.
T: I take it that Lena leads on this. Let me know if this is not correct.
T: The board meets in room 2. If unable to attend, please dial in.
T: The notes are in the folder. I'll call you at 2:30 today.
T: This is my first stab at the list. Please call with questions.
D: Sorry, I should have given it to you this morning.
T: It was a long week. Did you enjoy the concert?
D: I can't come tonight. Please tell Lena hello.
D: Remind me when your birthday is? | T: It's 15 September.
D: Could you send me the lease? | T: I'm just faxing it to you right now.
T: Encore une grève. C'est une blague ou quoi ? Bref, bonne soirée.
T: Déjà dix ans ! Ça ne nous rajeunit pas, pas vrai ? Je t'embrasse.
T: Il neige en mars. Qui a commandé ce temps ? Bises.
T: Merci pour hier. Fais-moi signe si tu passes à Lyon.
T: Voici le compte rendu. Dites-moi si j'ai oublié quelque chose.
T: Je vais repeindre la cuisine samedi.
T: Nous signerons le bail vendredi, enfin.
T: Je suis absent jusqu'au 15 mars. Pour toute urgence, merci de contacter Léa.
T: Belle journée hier. Si vous n'êtes pas destinataire de ce message, merci de le supprimer.
T: Tu viens jeudi ? | D: Oui, j'y serai.
T: Peux-tu vérifier la figure 1 ? | D: Oui, c'est correct.
T: Peux-tu m'envoyer le code ? | D: Bien sûr, c'est 4521.
D: Peux-tu m'envoyer le planning ? | T: La brochure est toujours en relecture. Voici le planning.
T: 벌써 봄이네. 세월 참 빠르지? 건강 챙겨.
T: 어제 감사했습니다. 서울 오시면 꼭 연락 주세요.
T: 회의록 공유드립니다. 수정할 부분 있으면 말씀해 주세요.
T: 저희는 금요일에 사무실 정리할 예정입니다.
T: 3월 15일까지 휴가입니다. 급하신 경우 김민지 매니저에게 연락 부탁드립니다.
T: 목요일 회의 오실 수 있나요? | D: 네, 가겠습니다.
T: 그림 1 좀 봐 주세요. | D: 네, 맞습니다.
D: 일정표 보내 주세요. | T: 브로슈어는 아직 인쇄소에 있어요. 일정표 첨부합니다.
T: 又加班到十点，这日子什么时候是个头？先睡了。
T: 转眼都十年了，时间过得真快，对吧？保重。
T: 会议纪要见附件，如有遗漏请告诉我。
T: 我们下周五搬办公室，这周要整理东西。
T: 我明天要写年终总结，头疼。
T: 我3月15日前休假，期间如有事请联系王磊。
T: 周四的会你能来吗？ | D: 可以，我会准时到。
T: 请帮我核对图1。 | D: 好的，是对的。
D: 请把日程表发给我。 | T: 宣传册还在印刷厂。日程表见附件。
D: I'll send the deck on Tuesday. | T: Thanks for the deck, very useful.
D: Je t'envoie le devis jeudi. | T: Merci pour le devis, très clair.
D: Here is the deck. | T: Thanks, that's perfect. I'll forward it to my team tomorrow.
D: Could you send me the schedule? \
| T: The old template is still in your folder if you need it. Here is the schedule.
"""
STILL_OPEN = """
D: I'll send the deck on Tuesday. | T: Thanks for offering to do the deck.
D: I'll send the deck on Tuesday. | T: Thanks, the deck is all we lack.
D: I'll send the deck on Tuesday. | T: Great, the deck will be useful.
D: Could you send me the schedule and the budget? | T: Schedule attached. \
The budget is still in review.
D: Could you send me the photos? | T: Here are ten. The rest will take longer.
D: Could you confirm the budget? | T: Good to hear from you. I'm still waiting for it.
D: Could you send me the schedule? | T: The fair was fun. I am still working on the schedule.
T: Could you check figure 1? | D: Sure.
T: Could you send me the logo? | D: Sure, no problem.
T: Why is the invoice higher than the quote?
T: We'll ship the frames on Friday.
T: Why does the export always fail on page 3?
T: Isn't the deadline wrong in your draft?
T: What is your timeline for the maps.
T: Can we agree on a price before the order goes out.
T: Are there any open invoices for this customer.
T: Please take care of the renewal.
T: Please see if Lena has time for the audit.
T: Please find out who signed the lease.
T: I would like each of you to check the figures.
T: Call me when you have read the offer.
T: Just a reminder to check the stock.
T: Where do they differ from our terms?
T: Has the bank received it? The paper says that it went out on Monday.
D: Could you confirm the date? | T: No word yet from the venue.
D: I should have a draft for you tomorrow.
T: I'll send you the quote tomorrow and then call you.
T: The deck will be ready soon so please let me know which cover you want.
T: Let me know by Friday if you want me to order the cake.
T: Can you check it out?
T: Please email me the signed contract by Friday, and call with any questions.
T: Do you remember how to reset the router?
T: Please attend the hearing on Friday and bring the contract.
T: Let me know by Tuesday if you have a conflict.
T: Please use this form and return it by Friday.
T: Please consider the attached offer and reply by Friday.
T: Good news. If verification is required for the visa, please send your passport by Friday.
D: I should have revised numbers for you by Friday.
D: I should have finished it by Friday.
T: Let me know by Friday if you want more copies.
T: Please tell Lena "send the contract by Friday".
T: Please keep me posted and confirm the date.
T: If your team has any concerns about the draft, please send them by Friday.
T: Will Lena send it and let me know?
T: Please join us in room 4 and bring the contract.
T: I'll call you tomorrow with the figures.
T: Could you send the logo?!!
T: 你知道吗，合同还没签，能今天签一下吗？
T: 내일까지 보내 주시겠어요?
T: 어느 쪽이 더 낫겠어요?
T: 周四谁能来开会？
T: Tu crois pouvoir finir jeudi ?
"""


def still_open(line):
    turns = [(TOM if turn[0] == "T" else DANA, turn[3:]) for turn in line.split(" | ")]
    return [loop for loop in fold(exchange(*turns), OWNER) if loop.open]


@pytest.mark.parametrize("line", NOTHING_OPEN.strip().splitlines())
def test_nothing_is_left_open(line):
    assert still_open(line) == []


@pytest.mark.parametrize("line", STILL_OPEN.strip().splitlines())
def test_what_is_owed_stays_open(line):
    assert len(still_open(line)) == 1


def test_a_promise_of_something_else_does_not_inherit_a_delivered_request():
    ask, reply = (
        "Could you send me the schedule by Tuesday?",
        "Here is the schedule. I'll send you the invoice.",
    )
    (loop,) = still_open(f"D: {ask} | T: {reply}")
    assert (loop.quote, loop.due) == ("I'll send you the invoice.", None)


@pytest.mark.parametrize(
    ("line", "quote"),
    [
        (
            (
                "T: Could you send me the contract by Thursday? | "
                "T: Sorry, I now need it by 16:00 today."
            ),
            "Could you send me the contract …?",
        ),
        (
            (
                "T: Could you send me the contract by Thursday? | D: Friday at the latest. | "
                "T: Monday is fine."
            ),
            None,
        ),
        (
            "D: I'll send you the quote by Thursday. | D: Would Friday do? | T: Yes.",
            "I'll send you the quote …",
        ),
        ("T: Peux-tu m'envoyer le devis d'ici jeudi ? | T: Finalement il me le faut demain.", None),
        (
            "T: 목요일까지 견적서 보내 주세요. | T: 기한이 내일까지로 변경됐습니다.",
            "… 견적서 보내 주세요.",
        ),
        ("T: 请在周四之前把合同发给我。 | T: 截止时间改到明天。", None),
    ],
)
def test_a_moved_deadline_is_left_out_of_the_quote(line, quote):
    (loop,) = still_open(line)
    assert not any(day in loop.quote for day in ("Thursday", "jeudi", "목요일", "周四"))
    assert quote in (None, loop.quote)


@pytest.mark.parametrize(
    ("when", "due"),
    [
        ("Wednesday 6:00", "2027-03-03"),
        ("7 tomorrow", "2027-03-02"),
        ("Wednesday 06:00", "2027-03-03T06:00:00+01:00"),
        ("Wednesday 6pm", "2027-03-03T18:00:00+01:00"),
        ("6:00 tomorrow evening", "2027-03-02T18:00:00+01:00"),
        ("6:00 today", "2027-03-01T18:00:00+01:00"),
        ("Wednesday 3:00", "2027-03-03T15:00:00+01:00"),
    ],
)
def test_an_hour_that_may_be_morning_or_evening_gives_only_the_day(when, due):
    (loop,) = still_open(f"T: Could you send me the contract by {when}?")
    assert loop.due.isoformat() == due
