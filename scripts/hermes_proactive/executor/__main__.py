"""The executor's entry point. Its one argument is the id of a proposal."""

import sys

from hermes_proactive.adapters.log_file import start_log
from hermes_proactive.app.actions.executor import execute
from hermes_proactive.executor.writers import ProviderWriter
from hermes_proactive.model.home import Home
from hermes_proactive.wiring import open_runtime

with open_runtime(Home.current()) as runtime:
    start_log(runtime.home)
    execute(runtime, int(sys.argv[1]), ProviderWriter(runtime))
