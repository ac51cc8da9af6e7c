"""The processor time of `replay` for a month of mail and of `demo`, in bare interpreter starts."""

import json
import statistics
import tempfile
from pathlib import Path

from tests.benchmarks.weeks import START, as_step
from tests.support.cost import cost_of
from tests.support.office import ACCOUNTS, PEOPLE, office
from tests.support.week import BEFORE, DANA, mail, scenario

MAILS_A_DAY = 11
# What the first release takes for this month, by the same method.
RELEASED_STARTS = 550


def month(days):
    steps = [mail(BEFORE, "everyone", DANA, PEOPLE, "Thanks for a good year.")]
    steps.extend(as_step(post) for post in office(START, days, MAILS_A_DAY))
    return scenario(*steps, me=ACCOUNTS, start="01 00:00", end=f"{days:02} 23:59")


def bare_starts():
    return [cost_of("-c", "pass").seconds for _ in range(5)]


def starts_of(*arguments):
    """A command's cost, with bare starts taken before and after it, and what it printed."""
    before = bare_starts()
    cost = cost_of("-m", "hermes_proactive", *arguments)
    return cost.seconds / statistics.median(before + bare_starts()), cost.output


def measure(benchmark):
    cost_of("-m", "hermes_proactive", "demo")  # so that no figure includes compiling
    runs = [starts_of("demo") for _ in range(benchmark.size(full=3, tiny=1))]
    benchmark.require("the demo runs to its end", all("mails in" in text for _, text in runs))
    starts = statistics.median(starts for starts, _ in runs)
    benchmark.target("demo", starts, at_most=60, unit="starts")

    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "month.json")
        played = month(benchmark.size(full=30, tiny=16))
        path.write_text(played.model_dump_json(by_alias=True, exclude_unset=True))
        starts, output = starts_of("replay", path, "--json")
    benchmark.require("something is said", [json.loads(line) for line in output.splitlines()])
    what = f"replay of {len(played.mails)} mails"
    benchmark.target(what, starts, at_most=RELEASED_STARTS // 5, unit="starts")
