"""The other processes of a profile: its gateway and its running jobs."""

from contextlib import suppress
from pathlib import Path

import psutil

from hermes_proactive.model.home import Home

_JOBS_MODULE = "hermes_proactive.jobs"
_CLOCK_SLACK_SECONDS = 5
_STOP_SECONDS = 10


def writer_is_alive(mark: Path) -> bool:
    """Whether the process that wrote its id into a file is still running."""
    try:
        started: float = psutil.Process(int(mark.read_text())).create_time()
        written = mark.stat().st_mtime
    except (OSError, ValueError, psutil.Error):
        return False
    # One that started later is another process, which was given the same id.
    return started <= written + _CLOCK_SLACK_SECONDS


def stop_jobs(home: Home) -> None:
    """End this profile's running jobs with their children, and wait for them to go."""
    stopping = []
    for process in psutil.process_iter(["cmdline"]):
        with suppress(psutil.Error):
            if _is_job_of(home, process):
                stopping += [process, *process.children(recursive=True)]
    for process in stopping:
        with suppress(psutil.Error):
            process.terminate()
    psutil.wait_procs(stopping, timeout=_STOP_SECONDS)


def _is_job_of(home: Home, process: psutil.Process) -> bool:
    arguments = process.info["cmdline"] or ()
    if not any(_starts_jobs(argument) for argument in arguments):
        return False
    its_home = Path(process.environ().get("HERMES_HOME", ""))
    return its_home.resolve() == home.root.resolve()


def _starts_jobs(argument: str) -> bool:
    """A job is started with `-m`, or with `-c` and a call of `run_module`, in either quotes."""
    return argument == _JOBS_MODULE or ("run_module(" in argument and _JOBS_MODULE in argument)
