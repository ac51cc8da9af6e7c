"""One pass over the mail under a path.

A ref is `PLACE.VERSION`. The place is an mbox file, or one message's own file. What is known says which files have been
read, so the cursor holds only a stamp for each folder and an offset for each mbox. Mail is declared gone last, after
every arrival, so that a mail moved between folders is never absent in between.
"""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

from hermes_proactive.adapters.sources import limits
from hermes_proactive.adapters.sources.files.tree import (
    UNSETTLED,
    MailFile,
    Tree,
    cannot_read,
    explain,
    shown,
    stamp,
)
from hermes_proactive.adapters.sources.mail import mbox
from hermes_proactive.adapters.sources.mail.folders import Role
from hermes_proactive.adapters.sources.mail.mime import check_size, parse_mail
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.sources import Arrival, Batch, Pull, Unreadable, opaque

BATCH_MAILS = 200
_BATCH_SECONDS = 3
_WATCHED = 100  # unreadable files whose mending an idle pull notices
_WRITING_SECONDS = 60
_UNREAD = ".unread"


def _file_place(identity: str) -> str:
    return "f" + opaque(identity)[:18]


def _box_place(name: str) -> str:
    return "m" + opaque(name)[:10]


def _place(ref: str) -> str:
    return ref.partition(".")[0]


class MailPass:
    def __init__(self, root: Path, pull: Pull) -> None:
        self.root, self.pull = root, pull
        self.boxes: dict[str, dict[str, Any]] = dict(pull.cursor.get("boxes", {}))
        self.listing: str = pull.cursor.get("listing", "")
        self.stamps: dict[str, str] = pull.cursor.get(
            "stamps", {}
        )  # renewed only when the pass is complete
        self.watched: dict[str, str] = {}
        self.refused: set[str] = set()
        self.present: dict[str, set[str]] = {}  # the refs of each mbox that was read from its start
        self._begin_batch()

    @cached_property
    def known(self) -> set[str]:
        return set(self.pull.known())

    def _begin_batch(self) -> None:
        self.mails: list[Arrival] = []
        self.unreadable: list[Unreadable] = []
        self.skipped: list[str] = []
        self.gone: list[str] = []
        self.weight, self.began = 0, time.monotonic()

    def _full(self) -> bool:
        count = len(self.mails) + len(self.unreadable)
        return (
            count >= BATCH_MAILS
            or self.weight > 8 * limits.MB
            or time.monotonic() - self.began > _BATCH_SECONDS
        )

    def flush(self) -> Iterator[Batch]:
        cursor = {"stamps": self.stamps, "listing": self.listing, "boxes": dict(self.boxes)}
        gone, skipped, unreadable = tuple(self.gone), tuple(self.skipped), tuple(self.unreadable)
        yield Batch(cursor, tuple(self.mails), gone=gone, skipped=skipped, unreadable=unreadable)
        self._begin_batch()

    def complete(self) -> Iterator[Batch]:
        """Bring the store level with the path. A listing taken while files were moving proves no absence."""
        for _ in range(3):
            tree = Tree.of(self.root)
            yield from self.arrivals(tree)
            if self._steady(tree):
                break
        else:
            yield from self.flush()
            return
        try:
            self._check(tree)
            self._departures(tree)
        except Problem:
            if self.mails or self.unreadable or self.gone:
                yield from self.flush()
            raise
        self.stamps = self.watched | tree.stamps
        yield from self.flush()

    def _steady(self, tree: Tree) -> bool:
        return all(
            stamp(self.root / name).rstrip("?") == old.rstrip("?")
            for name, old in tree.stamps.items()
        )

    def _check(self, tree: Tree) -> None:
        """Refuse to take a path that has lost its mail for one whose mail was deleted."""
        for name, reason in tree.failed.items():
            if (
                not name
                or name in self.boxes
                or f"{name}/" in self.stamps
                or os.path.isdir(self.root / name)
            ):  # noqa: PTH112
                raise cannot_read(self.root / name, reason)
            self._refuse_file(name, name, reason, stamp(self.root / name))
        for file in tree.files:
            if file.name in self.boxes:
                raise cannot_read(self.root / file.name, "it is no longer an mbox")
        if any(self.boxes[name]["size"] for name in tree.boxes):
            return
        if any(tree.maildir or file.name not in self.refused for file in tree.files):
            return
        if not (tree.maildir or tree.boxes) or any(not ref.endswith(_UNREAD) for ref in self.known):
            raise cannot_read(self.root, "there is no readable mail in it")

    def arrivals(self, tree: Tree) -> Iterator[Batch]:
        if self._digest(tree) != self.listing:
            self.listing = ""
            yield from self._read_files(tree)
        for name, role in tree.boxes.items():
            old = self.boxes.get(name, {}).get("stamp", UNSETTLED)
            if UNSETTLED in old or old != tree.stamps[name]:
                try:
                    with (self.root / name).open("rb") as file:
                        yield from self._read_box(tree, name, role, file)
                except OSError as error:
                    tree.failed[name] = explain(error)

    def _digest(self, tree: Tree) -> str:
        return opaque(*sorted(file.identity + file.version for file in tree.files), *tree.failed)

    def _read_files(self, tree: Tree) -> Iterator[Batch]:
        earlier: dict[str, list[str]] = {}
        for ref in self.known:
            if ref[0] == "f":
                earlier.setdefault(_place(ref), []).append(ref)
        for file in tree.files:
            place = _file_place(file.identity)
            ref = f"{place}.{opaque(file.version)[:6]}"
            if file.role != "discarded" and ref not in self.known and self._read_file(file, ref):
                self._drop(earlier.pop(place, []))
            if self._full():
                yield from self.flush()

    def _read_file(self, file: MailFile, ref: str) -> bool:
        path = self.root / file.name
        before = stamp(path)
        try:
            status = path.stat()
            check_size(status.st_size)
            raw = path.read_bytes()
            if path.suffix == ".emlx":  # Apple Mail: a length, the message, a property list
                length, _, raw = raw.partition(b"\n")
                raw = raw[: int(length)] if length.strip().isdigit() else b""
            self._take(ref, raw, mbox.marked_role(raw, file.role), status.st_mtime)
        except FileNotFoundError:
            return False  # renamed since the listing
        except (OSError, Problem) as error:
            reason = explain(error) if isinstance(error, OSError) else str(error)
            self._refuse_file(file.identity, file.name, reason, before)
            return False
        return True

    def _refuse_file(self, identity: str, name: str, reason: str, before: str) -> None:
        """Under a ref of its own: the message's ref stays unknown, so it is tried again."""
        self._refuse(_file_place(identity) + _UNREAD, name, reason)
        self.refused.add(name)
        if len(self.watched) < _WATCHED:
            self.watched[name] = before

    def _take(self, ref: str, raw: bytes, role: Role, modified: float) -> None:
        if role == "discarded":
            self.skipped.append(ref)
        else:
            mail = parse_mail(
                raw, draft=role == "drafts", saved=datetime.fromtimestamp(max(modified, 0), UTC)
            )
            self.mails.append(Arrival(ref, mail))
            self.weight += len(mail.text) + len(mail.html)
        self.known.add(ref)

    def _refuse(self, ref: str, name: str, reason: str, where: str = "") -> None:
        if ref not in self.known:
            self.known.add(ref)
            self.unreadable.append(Unreadable(ref, shown(self.root / name) + where, reason))

    def _drop(self, refs: list[str]) -> None:
        self.gone += refs
        self.known.difference_update(refs)

    def _read_box(self, tree: Tree, name: str, role: Role, file: BinaryIO) -> Iterator[Batch]:
        size, modified = file.seek(0, 2), (self.root / name).stat().st_mtime
        if role == "discarded":
            self.boxes[name] = {"stamp": tree.stamps[name], "size": size}
            return
        span = 16 * limits.MB if mbox.from_thunderbird(file) else 64 * 1024
        old = self.boxes.get(name, {})
        state = self._resume(old, file, size, span, tree.stamps[name])
        if state is None:
            self.boxes[name] = old | {"stamp": tree.stamps[name]}
            return
        refs = None if state["offset"] else set[str]()
        self.present.pop(name, None)
        finished = tree.stamps[name]
        for stored in mbox.messages(file, state["offset"], size):
            ref, marked = _stored_ref(name, stored, role)
            if (
                old
                and stored.end == size
                and ref not in self.known
                and _being_written(stored, modified)
            ):
                finished = tree.stamps[name] = finished + UNSETTLED
                break
            self._read_stored(name, stored, ref, marked, modified)
            if stored.start == state["offset"] and state["last"] not in ("", ref):
                state["sweep"] = True  # the last message was only half written when it was read
            if refs is not None:
                refs.add(ref)
            state |= {"offset": stored.start, "last": ref, "size": stored.end}
            if self._full():
                self.boxes[name] = state | {"check": mbox.fingerprint(file, state["size"], span)}
                yield from self.flush()
        self.boxes[name] = state | {
            "check": mbox.fingerprint(file, state["size"], span),
            "stamp": finished,
        }
        if refs is not None:
            self.present[name] = refs

    def _resume(
        self, old: dict[str, Any], file: BinaryIO, size: int, span: int, now: str
    ) -> dict[str, Any] | None:
        """Where to go on from: the last message read if the file only grew, its start otherwise, None if nowhere."""
        today = self.pull.now.date().isoformat()
        if (
            old
            and size >= old["size"]
            and mbox.fingerprint(file, old["size"], span) == old["check"]
        ):
            if size == old["size"] and old.get("stamp", "").rstrip(UNSETTLED) == now.rstrip(
                UNSETTLED
            ):
                return None
            # Thunderbird flags deleted mail in place, perhaps further back than the fingerprint looks.
            recheck = span > limits.MB and old["day"] != today
            if size > old["size"] or "stamp" not in old:
                resumed = {key: value for key, value in old.items() if key != "stamp"}
                return resumed | {"sweep": True, "day": today} if recheck else resumed
        return {"offset": 0, "size": 0, "last": "", "sweep": bool(old), "day": today}

    def _read_stored(
        self, name: str, stored: mbox.Stored, ref: str, role: Role, modified: float
    ) -> None:
        if role != "discarded" and ref not in self.known:
            try:
                check_size(stored.end - stored.start)
                self._take(ref, stored.unescaped(), role, modified)
            except Problem as problem:
                self._refuse(ref, name, str(problem), f", the message at byte {stored.start}")

    def _departures(self, tree: Tree) -> None:
        digest = self._digest(tree)
        swept = [name for name in tree.boxes if self.boxes[name].get("sweep")]
        if digest != self.listing or swept or self.boxes.keys() - tree.boxes.keys():
            stay = {_file_place(file.identity) for file in tree.files if file.role != "discarded"}
            stay |= {_box_place(name) for name in tree.boxes if name not in swept}
            stay |= {_file_place(name) for name in tree.failed}
            for name in swept:
                stay |= self.present.get(name) or self._list_box(name, tree.boxes[name])
            self._drop([ref for ref in self.known if ref not in stay and _place(ref) not in stay])
            self.mails = [arrival for arrival in self.mails if arrival.ref in self.known]
        self.boxes = {name: self.boxes[name] | {"sweep": False} for name in tree.boxes}
        self.listing = "" if self.watched else digest

    def _list_box(self, name: str, role: Role) -> set[str]:
        with suppress(OSError), (self.root / name).open("rb") as file:
            return {
                _stored_ref(name, stored, role)[0]
                for stored in mbox.messages(file, 0, file.seek(0, 2))
            }
        raise cannot_read(self.root / name, "it could not be read to the end")


def _stored_ref(name: str, stored: mbox.Stored, folder: Role) -> tuple[str, Role]:
    role = mbox.marked_role(stored.raw, folder)
    return f"{_box_place(name)}.{stored.identity()[:18]}{role[:2]}", role


def _being_written(stored: mbox.Stored, modified: float) -> bool:
    return not stored.raw.endswith(b"\n") and abs(time.time() - modified) < _WRITING_SECONDS
