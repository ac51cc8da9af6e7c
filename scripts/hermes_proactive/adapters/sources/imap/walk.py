"""One pass over an account's folders.

A mail's ref is `PLACE.UID`, where the place stands for a folder under one UIDVALIDITY. The cursor
holds `since`, the oldest day that is read, and `folders`, each folder's place and stamp. A folder
whose stamp is the same as last time is not opened.

Mail is declared gone last, so that one that was moved or renumbered is never absent in between.
"""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from imapclient import IMAPClient

from hermes_proactive.adapters.sources.imap.folders import INBOX, Folder, live_folders
from hermes_proactive.model.people import Owner
from hermes_proactive.model.sources import Batch, Cursor, Pull, opaque

CHUNK = 50  # mails in a batch
LEAST_DAYS_KEPT = 365  # mail that was once read stays in the search at least this long
NO_STAMP = ""  # equal to none, so the folder is searched at the next pass


class _Chunk(NamedTuple):
    """New mails of one folder. In sorted order, every folder's newest mails come first."""

    newer_mails: int
    folder: str
    uids: list[int]


def walk(client: IMAPClient, pull: Pull, days: int, owner: Owner) -> Iterator[Batch]:
    """Everything that changed since the cursor. The first pass goes back `days`."""
    return _Pass(client, pull, days, owner).batches()


class _Pass:
    def __init__(self, client: IMAPClient, pull: Pull, days: int, owner: Owner) -> None:
        self._client = client
        self._pull = pull
        self._owner = owner
        self._today = pull.now.date()
        self._since = _oldest_day(pull.cursor, self._today, days)
        self._kept_since = min(self._since, self._today - timedelta(LEAST_DAYS_KEPT))
        self._before = pull.cursor.get("folders", {})
        # Until the pass is complete, its batches leave the folders' stamps as they were.
        self._cursor = {"since": self._since.toordinal(), "folders": self._before}
        self._stamps: dict[str, str] = {}  # by the folder's name
        self._places: dict[str, str] = {}  # by the folder's name
        self._sent_folders: set[str] = set()
        self._present: set[str] = set()  # refs, and the places of unchanged folders

    def batches(self) -> Iterator[Batch]:
        folders = live_folders(self._client)
        self._sent_folders = {folder.name for folder in folders if folder.holds_sent_mail}
        for folder in folders:
            self._check(folder.name)
        changed = [name for name in self._stamps if name not in self._places]
        same_folders = len(self._stamps) == len(self._before)
        if not changed and same_folders and self._cursor == self._pull.cursor:
            return

        known = self._pull.known()
        chunks: list[_Chunk] = []
        for name in changed:
            chunks.extend(self._search(name, known))
        for chunk in sorted(chunks):
            yield self._read(chunk)
        for folder in folders:
            yield from self._correspondents(folder)
        yield self._last_batch(known)

    def _check(self, name: str) -> None:
        """Take a folder's stamp. If it is unchanged, all its mail is still there."""
        before = self._before.get(opaque(name))
        try:
            stamp = self._stamp(name)
        except IMAPClient.Error:
            self._client.noop()  # fails if it is the connection that is broken
            if name == INBOX or before:
                raise
            return  # it is listed, but has never opened

        self._stamps[name] = stamp
        if before and stamp != NO_STAMP:
            place, old_stamp = before
            if stamp == old_stamp:
                self._places[name] = place
                self._present.add(place)

    def _stamp(self, name: str) -> str:
        """A value that changes with the folder, and daily."""
        counters = ["MESSAGES", "UIDNEXT", "UIDVALIDITY"]
        if self._client.has_capability("CONDSTORE"):
            counters.append("HIGHESTMODSEQ")
        status = self._client.folder_status(name, counters)
        if not status.get(b"UIDNEXT"):  # this server's counters prove nothing
            return NO_STAMP
        return opaque(str(status), f"{self._since}{self._today}")[:8]

    def _open(self, name: str) -> str:
        """Select a folder, read-only. Returns its place."""
        status = self._client.select_folder(name, readonly=True)
        return opaque(name, str(status.get(b"UIDVALIDITY")))[:12]

    def _search(self, name: str, known: set[str]) -> Iterator[_Chunk]:
        """Note what a folder holds, and yield what is new in it."""
        place = self._open(name)
        self._places[name] = place
        new = set()
        for uid in self._client.search(["UNDELETED", "SINCE", self._since]):
            ref = f"{place}.{uid}"
            self._present.add(ref)
            if ref not in known:
                new.add(uid)

        # A cursor that was reset no longer reaches back to all the mail that was read.
        if any(ref.startswith(place) for ref in known - self._present):
            for uid in self._client.search(["UNDELETED", "SINCE", self._kept_since]):
                self._present.add(f"{place}.{uid}")

        newest_first = sorted(new, reverse=True)
        for start in range(0, len(newest_first), CHUNK):
            yield _Chunk(start, name, newest_first[start : start + CHUNK])

    def _read(self, chunk: _Chunk) -> Batch:
        # Imported here, since the reader is slow to load and most passes find nothing.
        from hermes_proactive.adapters.sources.imap.mails import RETRY, read_mails

        place = self._places[chunk.folder]
        if self._open(chunk.folder) != place:
            raise IMAPClient.Error("a folder was rebuilt meanwhile")
        batch = read_mails(
            self._client,
            place,
            chunk.uids,
            self._cursor,
            self._since,
            self._owner,
            in_sent_folder=chunk.folder in self._sent_folders,
        )
        for fault in batch.unreadable:
            if fault.ref.endswith(RETRY):
                self._present.add(fault.ref)
                self._stamps[chunk.folder] = NO_STAMP
        return batch

    def _correspondents(self, folder: Folder) -> Iterator[Batch]:
        """Whom the owner wrote to, the first time that a folder of sent mail is seen."""
        from hermes_proactive.adapters.sources.imap.mails import sent_recipients

        is_new = folder.name in self._stamps and opaque(folder.name) not in self._before
        if folder.holds_sent_mail and is_new:
            self._open(folder.name)
            for people in sent_recipients(self._client, self._today, self._owner):
                yield Batch(self._cursor, correspondents=people)

    def _last_batch(self, known: set[str]) -> Batch:
        """What is gone, and the new stamps."""
        gone = []
        for ref in known:
            place = ref.partition(".")[0]
            if ref not in self._present and place not in self._present:
                gone.append(ref)

        folders = {}
        for name, stamp in self._stamps.items():
            folders[opaque(name)] = [self._places[name], stamp]
        return Batch({**self._cursor, "folders": folders}, gone=tuple(gone))


def _oldest_day(cursor: Cursor, today: date, days: int) -> date:
    since = today - timedelta(days)
    if "since" not in cursor:
        return since
    before = date.fromordinal(cursor["since"])
    oldest_kept = today - timedelta(max(days, LEAST_DAYS_KEPT))
    # A day a pass at most, so that a clock that is a year ahead does not declare all mail gone.
    oldest_kept = min(oldest_kept, before + timedelta(1))
    return max(min(since, before), oldest_kept)
