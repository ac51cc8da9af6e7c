"""Write a scenario in a few lines and play it.

Times are "DD HH:MM" in March 2027, whose 1st is a Monday, in Berlin.
"""

from contextlib import contextmanager

from hermes_proactive.replay.play import staged
from hermes_proactive.replay.scenario import Scenario

DANA = "Dana Weiss <dana@example.com>"
PRIYA = "Priya Nair <priya@northwind.example>"
TOM = "Tom Becker <tom@becker.example>"
BEFORE = "2027-01-12T10:00"


def iso(time):
    return time if time[4:5] == "-" else f"2027-03-{time.replace(' ', 'T')}"


def step(at, **fields):
    return {"at": iso(at), **fields}


def mail(at, name, sender, to, body, subject="Contract", **fields):
    return step(
        at, mail={"id": name, "from": sender, "to": to, "subject": subject, "body": body, **fields}
    )


def event(at, name, title, start, end, **fields):
    return step(
        at, event={"id": name, "title": title, "start": iso(start), "end": iso(end), **fields}
    )


ACQUAINTED = mail(BEFORE, "hello", DANA, [PRIYA, TOM], "Thanks, it was a pleasure.")
PROMISE = mail(
    "01 10:00", "m1", DANA, PRIYA, "I'll send you the revised quote by Thursday.", "Website quote"
)


def scenario(*steps, start="01 07:00", end="05 20:00", me=("dana@example.com",), **config):
    fields = {
        "me": me,
        "timezone": "Europe/Berlin",
        "start": iso(start),
        "end": iso(end),
        "config": config,
    }
    return Scenario.model_validate(fields | {"steps": [ACQUAINTED, *steps]})


@contextmanager
def played(*steps, **options):
    """The player after the scenario has run, with its store still open."""
    with staged(scenario(*steps, **options)) as player:
        player.play()
        yield player


def play(*steps, **options):
    """What `replay --json` would print."""
    with played(*steps, **options) as player:
        return [player.stage.as_json(line) for line in player.stage.lines]


def timeline(lines, kind=None):
    """Time and type of each line; with `kind`, of those that hold such an item."""
    chosen = (
        line
        for line in lines
        if kind is None or any(item["kind"] == kind for item in line["items"])
    )
    return [f"{line['at'][8:10]} {line['at'][11:16]} {line['type']}" for line in chosen]
