"""Reading mbox files, each from where the last pass stopped."""

import os
import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import BinaryIO

from hermes_proactive.adapters.sources import limits
from hermes_proactive.adapters.sources.files.errors import cannot_read, shown
from hermes_proactive.adapters.sources.files.progress import BoxState, Progress
from hermes_proactive.adapters.sources.files.tree import Tree
from hermes_proactive.adapters.sources.mail import mbox
from hermes_proactive.adapters.sources.mail.folders import Role
from hermes_proactive.adapters.sources.mail.mime import check_size
from hermes_proactive.adapters.stamps import UNSETTLED, is_settled, look_alike
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.sources import Batch, opaque

_FINGERPRINT_BYTES = 64 * limits.KB
_THUNDERBIRD_FINGERPRINT_BYTES = 16 * limits.MB  # it flags deleted mail in place
_WRITING_SECONDS = 60  # how long an unfinished last message is waited for


def box_place(name: str) -> str:
    """What the refs of all messages in one mbox begin with."""
    return "m" + opaque(name)[:10]


class _OpenBox:
    """An mbox file that is being read."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self.path = path
        self.file = file
        self.size = file.seek(0, os.SEEK_END)
        self.modified = path.stat().st_mtime
        self.is_from_thunderbird = mbox.is_from_thunderbird(file)

    def fingerprint(self, end: int) -> int:
        if self.is_from_thunderbird:
            return mbox.fingerprint(self.file, end, _THUNDERBIRD_FINGERPRINT_BYTES)
        return mbox.fingerprint(self.file, end, _FINGERPRINT_BYTES)

    def still_holds(self, state: BoxState) -> bool:
        """Whether what was read of the file lies where it did."""
        return self.size >= state.size and self.fingerprint(state.size) == state.check

    def is_being_written(self, message: mbox.StoredMessage) -> bool:
        """Whether a message is the last one, and a mail program may still be adding to it."""
        is_cut_off = message.end == self.size and not message.raw.endswith(b"\n")
        return is_cut_off and abs(time.time() - self.modified) < _WRITING_SECONDS


class MboxReader:
    """Reads what is new in mbox files, and notes those that messages may have left."""

    def __init__(self, root: Path, progress: Progress, today: date) -> None:
        self.root = root
        self.progress = progress
        self.today = today.isoformat()
        self._contents: dict[str, set[str]] = {}  # the refs of each mbox that was read whole

    def read(self, tree: Tree, name: str) -> Iterator[Batch]:
        """Read one mbox of the tree, unless it is unchanged. May raise `OSError`."""
        old = self.progress.boxes.get(name)
        file_stamp = tree.stamps[name]
        if old and is_settled(old.stamp) and old.stamp == file_stamp:
            return

        path = self.root / name
        with path.open("rb") as file:
            box = _OpenBox(path, file)
            if tree.boxes[name] == Role.DISCARDED:
                self.progress.boxes[name] = BoxState(size=box.size, stamp=file_stamp)
            elif old and _has_only_settled(box, old, file_stamp):
                self.progress.boxes[name] = replace(old, stamp=file_stamp)
            else:
                yield from self._read_messages(tree, name, box, old)

    def refs_in(self, name: str, role: Role) -> set[str]:
        """The refs of all messages that an mbox holds now."""
        if self._contents.get(name):
            return self._contents[name]
        path = self.root / name
        refs = set()
        try:
            with path.open("rb") as file:
                size = file.seek(0, os.SEEK_END)
                for message in mbox.messages(file, 0, size):
                    refs.add(_ref(name, message, mbox.marked_role(message.raw, role)))
        except OSError:
            raise cannot_read(path, Problem("file_error-interrupted")) from None
        return refs

    def _starting_point(self, name: str, box: _OpenBox, old: BoxState | None) -> BoxState:
        """Go on from the last message read if the file has only grown, or else start again."""
        if old is None:
            # After a reset of the cursor, mail that was read before may have left it.
            place = box_place(name)
            was_read = any(ref.startswith(place) for ref in self.progress.known)
            return BoxState(sweep=was_read, day=self.today)
        has_more = box.size > old.size or not old.stamp
        if not (has_more and box.still_holds(old)):
            return BoxState(sweep=True, day=self.today)
        # Thunderbird may have flagged a message further back than the fingerprint looks.
        if box.is_from_thunderbird and old.day != self.today:
            return replace(old, stamp="", sweep=True, day=self.today)
        return replace(old, stamp="")

    def _read_messages(
        self,
        tree: Tree,
        name: str,
        box: _OpenBox,
        old: BoxState | None,
    ) -> Iterator[Batch]:
        """Read to the end of the file, keeping its state current for every batch."""
        progress = self.progress
        state = self._starting_point(name, box, old)
        reads_whole_file = state.offset == 0
        self._contents.pop(name, None)
        refs = set()

        for message in mbox.messages(box.file, state.offset, box.size):
            role = mbox.marked_role(message.raw, tree.boxes[name])
            ref = _ref(name, message, role)
            is_new = ref not in progress.known
            if old and is_new and box.is_being_written(message):
                tree.stamps[name] += UNSETTLED  # so that the next pull looks again
                break
            if is_new and role != Role.DISCARDED:
                self._take(box, message, ref, role)
            refs.add(ref)
            state = _advanced(state, message, ref)
            if progress.is_full():
                progress.boxes[name] = replace(state, check=box.fingerprint(state.size))
                yield from progress.flush()

        check = box.fingerprint(state.size)
        progress.boxes[name] = replace(state, check=check, stamp=tree.stamps[name])
        if reads_whole_file:
            self._contents[name] = refs

    def _take(self, box: _OpenBox, message: mbox.StoredMessage, ref: str, role: Role) -> None:
        try:
            check_size(message.end - message.start)
            self.progress.take(ref, message.unescaped(), role, box.path, box.modified)
        except Problem as problem:
            where = f"{shown(box.path)}, the message at byte {message.start}"
            self.progress.refuse(ref, where, problem)


def _has_only_settled(box: _OpenBox, old: BoxState, file_stamp: str) -> bool:
    """Whether the file is as it was when its stamp was still too fresh to be trusted."""
    return box.size == old.size and look_alike(old.stamp, file_stamp) and box.still_holds(old)


def _advanced(state: BoxState, message: mbox.StoredMessage, ref: str) -> BoxState:
    """The state after one more message. One that was read half written leaves a ref to sweep."""
    is_read_again = message.start == state.offset and state.last != ""
    has_changed = is_read_again and ref != state.last
    return BoxState(
        size=message.end,
        offset=message.start,
        last=ref,
        sweep=state.sweep or has_changed,
        day=state.day,
    )


def _ref(name: str, message: mbox.StoredMessage, role: Role) -> str:
    return f"{box_place(name)}.{message.identity()[:18]}{role[:2]}"
