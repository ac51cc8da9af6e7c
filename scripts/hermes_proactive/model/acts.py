"""What a sentence of a mail does, and where a mail comes from. The values are stored."""

from enum import StrEnum


class Origin(StrEnum):
    """Who or what wrote a mail. Only a person's mail opens or settles anything."""

    PERSON = "person"
    BOUNCE = "bounce"
    AUTO_REPLY = "auto_reply"
    CALENDAR = "calendar"  # an invitation, or an answer to one
    NOTIFICATION = "notification"
    BULK = "bulk"


class ActKind(StrEnum):
    """What one sentence does. A response is found by the cue that has its value for a name."""

    # Requests.
    ASK = "ask"  # for a thing or a deed
    QUESTION = "question"  # for an answer in words
    ASK_WHEN = "ask_when"  # for a date
    GLANCE = "glance"  # for no more than a look
    IMPLIED = "implied"  # by a deadline alone: "The forms are due by Friday"
    TASK = "task"  # a line of minutes: "Dana to send the spec by Thursday"
    POSSIBLE_REQUEST = "possible_request"  # no rule sees one, but it reads like one

    # Commitments.
    PROMISE = "promise"  # will hand something over
    INTENT = "intent"  # will do something
    OFFER = "offer"  # would, or could

    # Responses from whoever owes something.
    DELIVER = "deliver"
    REMAINS = "remains"  # a part is still to come
    STALL = "stall"
    AGREE = "agree"
    VERDICT = "verdict"  # the answer itself, after a yes
    DECLINE = "decline"
    DELEGATE = "delegate"
    SORRY = "sorry"

    # Responses from whoever is owed something.
    WITHDRAW = "withdraw"
    RELENT = "relent"  # hints that a request is no longer needed
    RECEIVED = "received"
    MISSING = "missing"  # a delivery has failed
    CHASE = "chase"
    THANKS = "thanks"
    PATIENT = "patient"  # will wait

    # From either side.
    ALSO = "also"  # begins other business
    REDATE = "redate"  # sets or moves a deadline
    DATED = "dated"  # merely names a day


REQUESTS = (ActKind.ASK, ActKind.QUESTION, ActKind.ASK_WHEN, ActKind.GLANCE)
COMMITMENTS = (ActKind.PROMISE, ActKind.INTENT, ActKind.OFFER)
