"""Mailboxes and calendars in which there is a great deal of one thing, all of it recent."""

from datetime import UTC, datetime, timedelta
from itertools import product

from tests.support.mail import ME, raw_mail, vevent

NOW = datetime.now(UTC).replace(second=0, microsecond=0)
_PERIOD = timedelta(days=7)
_THINGS = ("quote", "contract", "slides", "invoice", "report", "budget", "drawings", "minutes")
_SYLLABLES = ("ba", "de", "fi", "go", "ku", "la", "me", "ni", "po", "ru", "sa", "ti", "vo", "zu")
_WORDS = ["".join(parts).title() for parts in product(_SYLLABLES, repeat=4)]


def person(number):
    name = _WORDS[number]
    return f"{name} {_WORDS[-number - 1]} <{name.lower()}@example.org>"


def _sent_at(number, count):
    """Mail is spread over a week that ended an hour ago."""
    return NOW - timedelta(hours=1) - _PERIOD * (1 - number / count)


def open_requests(count):
    """Requests that nobody has answered. Each person makes ten of them."""
    for number in range(count):
        thing = _THINGS[number % len(_THINGS)]
        yield raw_mail(
            f"m{number}",
            f"Hi Dana,\n\nCould you send me the {thing} for {_WORDS[number]}?",
            sender=person(number % (count // 10)),
            subject=f"{_WORDS[number]} {thing}",
            sent_at=_sent_at(number, count),
        )


def correspondents(count):
    """One mail from the owner to each of many people. It leaves nothing open."""
    for number in range(count):
        yield raw_mail(
            f"m{number}",
            "It was good to see you last week.",
            sender=ME,
            to=person(number),
            subject=f"Visit to {_WORDS[number]}",
            sent_at=_sent_at(number, count),
        )


def long_thread(count):
    """Requests and their answers, by turns."""
    parent = None
    for number in range(count):
        thing = _THINGS[number // 2 % len(_THINGS)]
        sender, to, body = person(0), ME, f"Could you send me the {thing}?"
        if number % 2:
            sender, to, body = ME, person(0), f"Here is the {thing}."
        sent_at = _sent_at(number, count)
        yield raw_mail(f"m{number}", body, sender=sender, to=to, sent_at=sent_at, reply_to=parent)
        parent = f"m{number}"


def calendar(count):
    """Short appointments over two months from tomorrow. One in ten clashes with the next."""
    gap = timedelta(days=55) / count
    for number in range(count):
        length = timedelta(minutes=30)
        if number % 10 == 0:
            length += gap
        yield _event(number, NOW + timedelta(days=1) + gap * number, length)


def pile_of_events(count):
    """Appointments on one day, every one of which overlaps every other."""
    for number in range(count):
        start = NOW + timedelta(days=3, minutes=number % 60)
        yield _event(number, start, timedelta(hours=2))


def _event(number, start, length):
    return vevent(
        f"e{number}",
        start=f":{start:%Y%m%dT%H%M00Z}",
        end=f":{start + length:%Y%m%dT%H%M00Z}",
        title=f"Review of {_WORDS[number]}",
    )
