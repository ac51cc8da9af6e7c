"""`python -m hermes_proactive.jobs JOB` runs one job by hand."""

import sys

from hermes_proactive.adapters import short_process
from hermes_proactive.jobs import JOBS, main

if len(sys.argv) < 2 or sys.argv[1] not in JOBS:
    sys.exit(f"Name one job: {', '.join(JOBS)}")
short_process.prepare()
sys.exit(main(sys.argv[1]))
