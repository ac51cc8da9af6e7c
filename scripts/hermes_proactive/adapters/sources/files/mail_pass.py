"""One pass over the mail under a path.

Mail is declared gone last, after every arrival, so that a mail moved between folders is never
absent in between.
"""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from hermes_proactive.adapters.sources.files.errors import as_problem, cannot_read
from hermes_proactive.adapters.sources.files.mbox_files import MboxReader, box_place
from hermes_proactive.adapters.sources.files.message_files import (
    UNREAD_SUFFIX,
    MessageFileReader,
    file_place,
)
from hermes_proactive.adapters.sources.files.progress import Progress, place_of
from hermes_proactive.adapters.sources.files.tree import ROOT, Tree, look_under
from hermes_proactive.adapters.sources.mail.folders import Role
from hermes_proactive.adapters.stamps import look_alike, stamp
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.sources import Batch, Pull, opaque

_ATTEMPTS = 3  # at a listing during which no file moves


class MailPass:
    """Finds what has arrived under a path since the cursor, and what has left."""

    def __init__(self, root: Path, pull: Pull) -> None:
        self.root = root
        self.progress = Progress(pull)
        self._files = MessageFileReader(root, self.progress)
        self._boxes = MboxReader(root, self.progress, today=pull.now.date())

    def complete(self) -> Iterator[Batch]:
        """Yield all changes. A listing taken while files were moving proves no absence."""
        for _ in range(_ATTEMPTS):
            tree = look_under(self.root)
            yield from self.arrivals(tree)
            if _has_stood_still(tree):
                yield from self._finish(tree)
                return
        yield from self.progress.flush()

    def arrivals(self, tree: Tree) -> Iterator[Batch]:
        """Read the new mail in a tree. The last of it stays in the open batch."""
        if _digest(tree) != self.progress.listing:
            self.progress.listing = ""
            yield from self._files.read(tree.files)
        for name in tree.boxes:
            try:
                yield from self._boxes.read(tree, name)
            except OSError as error:
                tree.failed[name] = as_problem(error)

    def _finish(self, tree: Tree) -> Iterator[Batch]:
        """Declare what is gone. If that cannot be known, still hand over what has arrived."""
        try:
            self._report_failures(tree)
            self._check_mail_is_there(tree)
            self._departures(tree)
        except Problem:
            if self.progress.has_news():
                yield from self.progress.flush()
            raise
        self.progress.stamps = self._files.watched | tree.stamps
        yield from self.progress.flush()

    def _report_failures(self, tree: Tree) -> None:
        """One unreadable message is reported. An unreadable folder or mbox fails the source."""
        for name, problem in tree.failed.items():
            path = self.root / name
            if self._holds_many_messages(name):
                raise cannot_read(path, problem)
            self._files.refuse(name, name, problem, stamp(path))

    def _holds_many_messages(self, name: str) -> bool:
        was_folder = f"{name}/" in self.progress.stamps
        if name == ROOT or was_folder or name in self.progress.boxes:
            return True
        # Path.is_dir would raise where permission is denied.
        return os.path.isdir(self.root / name)  # noqa: PTH112

    def _check_mail_is_there(self, tree: Tree) -> None:
        """Refuse to take a path that has lost its mail for one whose mail was deleted."""
        for file in tree.files:
            if file.name in self.progress.boxes:
                raise cannot_read(self.root / file.name, Problem("file_error-no_longer_mbox"))
        if self._has_mail(tree):
            return
        is_mailbox = tree.has_maildir or tree.boxes
        if not is_mailbox or self._had_mail():
            raise cannot_read(self.root, Problem("file_error-no_mail"))

    def _has_mail(self, tree: Tree) -> bool:
        if any(self.progress.boxes[name].size for name in tree.boxes):
            return True
        if tree.has_maildir:
            return bool(tree.files)
        return any(file.name not in self._files.refused for file in tree.files)

    def _had_mail(self) -> bool:
        return any(not ref.endswith(UNREAD_SUFFIX) for ref in self.progress.known)

    def _departures(self, tree: Tree) -> None:
        """Drop what is no longer there. The known refs are loaded only if something may be."""
        progress = self.progress
        digest = _digest(tree)
        files_changed = digest != progress.listing
        box_changed = any(progress.boxes[name].sweep for name in tree.boxes)
        box_vanished = any(name not in tree.boxes for name in progress.boxes)
        if files_changed or box_changed or box_vanished:
            progress.drop(self._missing_refs(tree))
            progress.withdraw_dropped()

        progress.boxes = {name: replace(progress.boxes[name], sweep=False) for name in tree.boxes}
        progress.listing = digest
        if self._files.watched:
            progress.listing = ""  # so that the refused files are tried again

    def _missing_refs(self, tree: Tree) -> list[str]:
        """The known refs that are not in the tree, neither by themselves nor by their place."""
        present = {file_place(name) for name in tree.failed}
        for file in tree.files:
            if file.role != Role.DISCARDED:
                present.add(file_place(file.identity))
        for name, role in tree.boxes.items():
            if self.progress.boxes[name].sweep:
                present.update(self._boxes.refs_in(name, role))
            else:
                present.add(box_place(name))
        return [ref for ref in self.progress.known - present if place_of(ref) not in present]


def _has_stood_still(tree: Tree) -> bool:
    return all(look_alike(stamp(tree.root / name), old) for name, old in tree.stamps.items())


def _digest(tree: Tree) -> str:
    """A digest that differs when a single-message file has come, gone or changed."""
    versions = sorted(file.identity + file.version for file in tree.files)
    return opaque(*versions, *tree.failed)
