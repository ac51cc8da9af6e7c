"""The one-shot executor."""

import sys

from ..home import Home
from ..log import start_log
from ..wiring import open_runtime
from .executor import execute
from .google import Google

with open_runtime(Home.current()) as runtime:
	start_log(runtime.home)
	execute(runtime, int(sys.argv[1]), Google(runtime))
