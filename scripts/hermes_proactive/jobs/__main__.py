"""`python -m hermes_proactive.jobs JOB` runs one job by hand."""

import sys

from hermes_proactive.jobs import JOBS, main

sys.exit(
    main(sys.argv[1])
    if sys.argv[1:] and sys.argv[1] in JOBS
    else f"Name one job: {', '.join(JOBS)}"
)
