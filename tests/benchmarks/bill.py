"""Model calls on an idle day in one real Hermes: our jobs, and its `important-mail` blueprint.

Each job is run a few times through `hermes cron`, and the count is scaled to the runs that its
schedule has in a day. The loopback model answers at once without using a tool, so the blueprint's
figure is the least that it can cost. Ours must be 0. It also prints what the firings cost Hermes.
"""

import json
import mailbox
import tempfile
from pathlib import Path

from tests.support.hermes import real_hermes
from tests.support.mail import ME, raw_mail

SETUP = f"setup --yes --me {ME} --timezone UTC --channel ntfy --secrets file --active"
CREATE_BLUEPRINT_JOB = """
import json
from cron.blueprint_catalog import fill_blueprint, get_blueprint
from cron.jobs import create_job
job = fill_blueprint(get_blueprint("important-mail"), {})
print(json.dumps(create_job(**job | {"deliver": "local"})["name"]))
"""
COUNT_RUNS_A_DAY = """
import sys
from datetime import datetime
from croniter import croniter_range
print(len(list(croniter_range(datetime(2027, 3, 1), datetime(2027, 3, 1, 23, 59), sys.argv[1]))))
"""
# The processor time that Hermes's scheduler uses itself to fire a job, as its gateway does.
TIME_A_FIRING = """
import sys, time
from cron.jobs import get_job, trigger_job
from cron.scheduler import tick
job, times = sys.argv[1], []
for _ in range(1 + int(sys.argv[2])):
    before = get_job(job)["last_run_at"]
    trigger_job(job)
    began = time.process_time()
    tick(verbose=False)
    times.append(time.process_time() - began)
    assert get_job(job)["last_run_at"] != before
print(sorted(times[1:])[len(times) // 2 - 1])  # the first one loads modules
"""
SNAPSHOTS_A_DAY = 1440


def run_python(hermes, program, *arguments):
    return json.loads(hermes.call(hermes.python, "-c", program, *arguments).stdout)


def calls_a_day(hermes, name, runs):
    before = len(hermes.server.model_calls)
    for _ in range(runs):
        hermes.run_job(name)
    calls_a_run = (len(hermes.server.model_calls) - before) / runs
    runs_a_day = run_python(hermes, COUNT_RUNS_A_DAY, hermes.job(name)["schedule"]["expr"])
    calls = calls_a_run * runs_a_day
    print(f"{name:26}{runs_a_day:5} runs a day,{calls:4.0f} model calls")
    return calls


def print_cost_of_firing(hermes, runs):
    """Hermes's own share of an idle day."""
    schedules = [job["schedule"]["expr"] for job in hermes.jobs()]
    firings = sum(run_python(hermes, COUNT_RUNS_A_DAY, schedule) for schedule in schedules)
    gate = hermes.job("proactive-gate")["id"]
    seconds = run_python(hermes, TIME_A_FIRING, gate, str(3 * runs))
    print(f"Hermes's own processor time for a firing: {1000 * seconds:.0f} ms")
    for machine, count in (("server", firings), ("desktop", firings + SNAPSHOTS_A_DAY)):
        print(f"on a {machine}: {count} firings, {count * seconds / 60:.1f} minutes a day")


def measure(benchmark):
    runs = benchmark.size(full=3, tiny=1)
    with tempfile.TemporaryDirectory() as scratch, real_hermes(scratch) as hermes:
        maildir = Path(scratch, "mail")
        mailbox.Maildir(maildir).add(raw_mail("note", "The cafeteria is closed."))
        hermes.proactive(*SETUP.split(), "--mail", str(maildir), "--hermes", hermes.executable)
        hermes.proactive("config", "wording.model", "true")
        ours = [calls_a_day(hermes, job["name"], runs) for job in hermes.jobs()]
        print_cost_of_firing(hermes, runs)
        blueprint = calls_a_day(hermes, run_python(hermes, CREATE_BLUEPRINT_JOB), runs)
    benchmark.require("set-up creates our jobs", ours)
    benchmark.require("our jobs call no model", sum(ours) == 0)
    benchmark.require("the blueprint's model calls are counted", blueprint > 0)
