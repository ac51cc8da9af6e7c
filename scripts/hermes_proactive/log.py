"""The log. It takes codes, counts and opaque keys, and never an exception's text, which may quote a mail."""

import logging
import traceback
from logging.handlers import RotatingFileHandler
from pathlib import Path

from .home import Home

log = logging.getLogger("hermes_proactive")
log.addHandler(logging.NullHandler())
log.propagate = False


def start_log(home: Home) -> None:
	for old in list(log.handlers):
		log.removeHandler(old)
		old.close()
	home.log.touch(mode=0o600)
	handler = RotatingFileHandler(home.log, maxBytes=500_000, backupCount=2, encoding="utf-8", delay=True)
	handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
	log.addHandler(handler)
	log.setLevel(logging.INFO)
	logging.raiseExceptions = False  # a full disk is reported once, by the job
	# Libraries log what they fail on, and cron keeps what is printed.
	logging.getLogger().addHandler(logging.NullHandler())


def whereabouts(error: BaseException) -> str:
	frames = traceback.extract_tb(error.__traceback__)[-4:]
	return f"{type(error).__name__} at " + " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
