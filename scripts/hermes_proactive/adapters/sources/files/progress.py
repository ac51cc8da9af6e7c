"""How far a pass over mail files has come: its cursor, and the batch that it is filling.

A ref is `PLACE.VERSION`. The place is an mbox file, or one message's own file. The known refs say
which messages have been read, so the cursor holds only a stamp for each folder and an offset for
each mbox.
"""

import time
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from hermes_proactive.adapters.sources import limits
from hermes_proactive.adapters.sources.mail.folders import Role, filed_on_disk
from hermes_proactive.adapters.sources.mail.mime import as_filed, parse_mail
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.sources import Arrival, Batch, Pull, Unreadable
from hermes_proactive.model.values import frozen

_BATCH_MAILS = 200
_BATCH_SECONDS = 3
_BATCH_CHARACTERS = 8 * limits.MB


@frozen
class BoxState:
    """How far one mbox has been read. The field names are those of the stored cursor."""

    size: int = 0  # where the last message that was read ends
    offset: int = 0  # where it starts
    last: str = ""  # its ref
    check: int | None = None  # the fingerprint of what lies before `size`
    stamp: str = ""  # the file's, once it has been read to its end
    sweep: bool = False  # whether messages may have left it
    day: str = ""  # when it was last searched for such messages


@dataclass(slots=True)
class _OpenBatch:
    mails: list[Arrival] = field(default_factory=list)
    unreadable: list[Unreadable] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)
    characters: int = 0
    began: float = field(default_factory=time.monotonic)


def place_of(ref: str) -> str:
    place, _, _ = ref.partition(".")
    return place


class Progress:
    """Collects what a pass finds, and hands it over in batches that can each be resumed from."""

    def __init__(self, pull: Pull) -> None:
        cursor = pull.cursor
        # Renewed only when a pass is complete.
        self.stamps: dict[str, str] = cursor.get("stamps", {})
        # A digest of the single-message files, once all of them have been read.
        self.listing: str = cursor.get("listing", "")
        self.boxes: dict[str, BoxState] = {}
        for name, stored in cursor.get("boxes", {}).items():
            self.boxes[name] = BoxState(**stored)
        self._pull = pull
        self._batch = _OpenBatch()

    @cached_property
    def known(self) -> set[str]:
        """Every ref that is stored or in the open batch. It is loaded only when needed."""
        return set(self._pull.known())

    def take(self, ref: str, raw: bytes, role: Role, path: Path, modified: float) -> None:
        """Add a message whose file was `modified` at that Unix time. May raise `Problem`."""
        if role == Role.DISCARDED:
            self._batch.skipped.append(ref)
        else:
            saved = datetime.fromtimestamp(max(modified, 0), UTC)
            mail = parse_mail(raw, draft=role == Role.DRAFTS, saved=saved)
            mail = as_filed(mail, filed_on_disk(mail, path))
            self._batch.mails.append(Arrival(ref, mail))
            self._batch.characters += len(mail.text) + len(mail.html)
        self.known.add(ref)

    def refuse(self, ref: str, name: str, problem: Problem) -> None:
        """Report something as unreadable, unless that has been done."""
        if ref not in self.known:
            self.known.add(ref)
            self._batch.unreadable.append(Unreadable(ref=ref, name=name, reason=str(problem)))

    def drop(self, refs: Iterable[str]) -> None:
        """Declare messages gone."""
        for ref in refs:
            self._batch.gone.append(ref)
            self.known.discard(ref)

    def withdraw_dropped(self) -> None:
        """Take out of the open batch what has arrived and left again within this pass."""
        self._batch.mails = [mail for mail in self._batch.mails if mail.ref in self.known]

    def has_news(self) -> bool:
        batch = self._batch
        return bool(batch.mails or batch.unreadable or batch.gone)

    def is_full(self) -> bool:
        """Whether the open batch has taken as much memory or time as one should."""
        batch = self._batch
        return (
            len(batch.mails) + len(batch.unreadable) >= _BATCH_MAILS
            or batch.characters > _BATCH_CHARACTERS
            or time.monotonic() - batch.began > _BATCH_SECONDS
        )

    def flush(self) -> Iterator[Batch]:
        """Hand over the open batch. The next one's time runs from when the caller comes back."""
        batch = self._batch
        yield Batch(
            cursor={
                "stamps": self.stamps,
                "listing": self.listing,
                "boxes": {name: asdict(state) for name, state in self.boxes.items()},
            },
            mails=tuple(batch.mails),
            gone=tuple(batch.gone),
            skipped=tuple(batch.skipped),
            unreadable=tuple(batch.unreadable),
        )
        self._batch = _OpenBatch()
