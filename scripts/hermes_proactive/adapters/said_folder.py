"""The record of what was said: a small file for each message, so damage to one costs only that."""

from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from hermes_proactive.adapters.private_files import write_private
from hermes_proactive.model.home import OWNER_ONLY, Home
from hermes_proactive.model.outbox import Posting
from hermes_proactive.model.said import SaidMessage


@cache
def _json_adapter() -> TypeAdapter[SaidMessage]:
    return TypeAdapter(SaidMessage)


class SaidFolder:
    """One profile's record."""

    def __init__(self, home: Home) -> None:
        self._folder = home.said
        self._json = _json_adapter()

    def put(self, posting: Posting, message: SaidMessage) -> None:
        self._folder.mkdir(mode=OWNER_ONLY, exist_ok=True)
        write_private(self._path(posting), self._json.dump_json(message))

    def delete(self, posting: Posting) -> None:
        self._path(posting).unlink(missing_ok=True)

    def all(self) -> list[SaidMessage]:
        return list(self._by_path().values())

    def delete_before(self, limit: datetime) -> None:
        for path, message in self._by_path().items():
            if message.at < limit:
                path.unlink()

    def _by_path(self) -> dict[Path, SaidMessage]:
        messages = {}
        for path in sorted(self._folder.glob("*.json")):
            with suppress(OSError, ValueError):
                messages[path] = self._json.validate_json(path.read_bytes())
        return messages

    def _path(self, posting: Posting) -> Path:
        """Named by its time too, since a restored store gives the same ids out again."""
        return self._folder / f"{posting.at.timestamp():.6f}-{posting.id}.json"
