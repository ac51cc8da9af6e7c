"""Model calls on an idle day, in one real Hermes: our jobs, and its own `important-mail` blueprint. Target: 0.

Each job is run three times through `hermes cron`, and the count is scaled to the runs that its schedule has in a day.
The loopback model answers at once without using a tool, so the blueprint's figure is the least that it can cost.
"""

import json
import mailbox
import sys
import tempfile
from pathlib import Path

from tests.support.hermes import real_hermes
from tests.support.mail import ME, raw_mail

RUNS = 3
BLUEPRINT = """
import json
from cron.blueprint_catalog import fill_blueprint, get_blueprint
from cron.jobs import create_job
job = fill_blueprint(get_blueprint("important-mail"), {})
print(json.dumps(create_job(**job | {"deliver": "local"})["name"]))
"""
RUNS_A_DAY = """
import sys
from datetime import datetime
from croniter import croniter_range
print(len(list(croniter_range(datetime(2027, 3, 1), datetime(2027, 3, 1, 23, 59), sys.argv[1]))))
"""


def calls_a_day(hermes, name):
    before = len(hermes.server.model_calls)
    for _ in range(RUNS):
        hermes.run_job(name)
    runs = int(
        hermes.call(hermes.python, "-c", RUNS_A_DAY, hermes.job(name)["schedule"]["expr"]).stdout
    )
    calls = (len(hermes.server.model_calls) - before) / RUNS * runs
    print(f"{name:26}{runs:5} runs a day,{calls:4.0f} model calls")
    return calls


def main():
    with tempfile.TemporaryDirectory() as scratch, real_hermes(scratch) as hermes:
        mailbox.Maildir(Path(scratch, "mail")).add(raw_mail("note", "The cafeteria is closed."))
        setup = f"setup --yes --me {ME} --timezone UTC --channel ntfy --secrets file --active"
        hermes.proactive(
            *setup.split(), "--mail", str(Path(scratch, "mail")), "--hermes", hermes.executable
        )
        hermes.proactive("config", "wording.model", "true")
        ours = sum(calls_a_day(hermes, job["name"]) for job in hermes.jobs())
        calls_a_day(hermes, json.loads(hermes.call(hermes.python, "-c", BLUEPRINT).stdout))
    return int(ours > 0)


if __name__ == "__main__":
    sys.exit(main())
