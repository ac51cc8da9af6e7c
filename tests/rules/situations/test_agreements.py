"""A time that is agreed by mail is held against the calendar."""

import pytest

from tests.support.week import BEFORE, DANA, PRIYA, TOM, event, mail, play

BOARD = event(BEFORE, "e", "Board", "04 14:00", "04 16:00", guests=[PRIYA], organizer=PRIYA)
OFFER = "Does Thursday at 3pm work for a call?"


def clashes(*bodies, first=TOM, calendar=(BOARD,)):
    """What is said on Wednesday morning of a conversation that Tom and Dana had in turns."""
    steps = []
    sender, to = first, DANA if first == TOM else TOM
    for index, body in enumerate(bodies):
        parent = {"reply_to": f"m{index - 1}"} if index else {}
        steps.append(mail(f"02 1{index}:00", f"m{index}", sender, to, body, "Call", **parent))
        sender, to = to, sender
    lines = play(*calendar, *steps, start="03 07:58", end="03 08:02")
    return [row for line in lines for row in line["text"].splitlines() if "Clash" in row]


@pytest.mark.parametrize(
    "bodies",
    [
        (OFFER, "Yes, that works. Talk then!"),
        ("Are you free Thursday at 11am or 3pm?", "3pm is fine."),
        ("Jeudi à 15h, ça te convient ?", "Oui, parfait."),
        ("목요일 오후 3시에 통화 괜찮으세요?", "네, 좋습니다."),
        ("周四下午三点方便通话吗？", "好的，没问题。"),
    ],
)
def test_a_yes_to_a_time_that_is_taken_is_a_clash(bodies):
    [line] = clashes(*bodies)
    assert line.endswith("tomorrow at 15:00: Board, and the time that you agreed with Tom by mail")


def test_so_is_their_yes_to_the_owners_offer():
    assert clashes("How about Thursday at 3pm?", "Sounds good.", first=DANA)


@pytest.mark.parametrize(
    "bodies",
    [
        (OFFER,),
        (OFFER, "Sorry, Thursday at 3pm doesn't work."),
        (OFFER, "Friday at 3pm works."),
        (OFFER, "Thursday 3pm works.", "Sorry, I have to cancel."),
        (OFFER, "Thursday 3pm works.", "Could we do Friday at 10am instead?"),
        ("Could you send me the slides? I present on Thursday at 3pm.", "Sure."),
    ],
)
def test_a_time_that_does_not_stand_is_no_clash(bodies):
    assert not clashes(*bodies)


@pytest.mark.parametrize(
    "entry",
    [
        event(BEFORE, "e", "Sync", "04 15:00", "04 16:00", guests=[TOM]),
        event(BEFORE, "e", "Phone Tom", "04 15:00", "04 16:00"),
        event(BEFORE, "e", "On site", "04 09:00", "04 17:00"),
    ],
)
def test_the_meeting_itself_and_a_block_are_no_clash(entry):
    assert not clashes(OFFER, "Thursday 3pm works.", calendar=[entry])
