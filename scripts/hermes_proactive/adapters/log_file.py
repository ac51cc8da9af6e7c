"""Where the log is written."""

import logging
from logging.handlers import RotatingFileHandler

from hermes_proactive.model.home import Home
from hermes_proactive.model.log import log

MAX_BYTES = 500_000
OLDER_FILES_KEPT = 2


def start_log(home: Home) -> None:
    """Send the log to this profile's file, and nowhere else."""
    for old in list(log.handlers):
        log.removeHandler(old)
        old.close()
    home.log.touch(mode=0o600)
    handler = RotatingFileHandler(
        home.log, maxBytes=MAX_BYTES, backupCount=OLDER_FILES_KEPT, encoding="utf-8", delay=True
    )
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    logging.raiseExceptions = False  # a full disk is reported once, by the job
    # Libraries log what they fail on, and cron keeps what is printed.
    logging.getLogger().addHandler(logging.NullHandler())
