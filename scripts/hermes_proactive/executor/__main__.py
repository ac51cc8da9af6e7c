"""The one-shot executor."""

import sys

from hermes_proactive.adapters.log_file import start_log
from hermes_proactive.adapters.writers.google import Google
from hermes_proactive.app.actions.executor import execute
from hermes_proactive.model.home import Home
from hermes_proactive.wiring import open_runtime

with open_runtime(Home.current()) as runtime:
    start_log(runtime.home)
    execute(runtime, int(sys.argv[1]), Google(runtime))
