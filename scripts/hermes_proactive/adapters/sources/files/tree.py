"""Finding mail and calendar files under a path, and telling cheaply whether they changed."""

import codecs
import os
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from hermes_proactive.adapters.sources.mail.folders import Role, folder_role
from hermes_proactive.model.errors import SourceProblem

CALENDAR_SUFFIXES = (".ics", ".ical", ".icalendar")
UNSETTLED = "?"
# What mail programs, sync tools and systems keep beside the mail.
_METADATA = re.compile(
    r"\._.*|\.(ds_store|git|notmuch|uidvalidity|mbsyncstate.*|isyncuidmap.*|mh_sequences|stfolder|stversions)"
    r"|dovecot[.-].*|courier.*|subscriptions|maildir(folder|size)|table_of_contents|lost\+found|thumbs\.db|desktop\.ini"
    r"|(msgfilterrules|popstate|rules)\.dat|(filter|junk)log\.html|nstmp.*|displayname|color|.*\.(msf|mozmsgs|lock|plist|tmp)",
    re.I,
)
_MAILDIR_NAME = re.compile(r"(.*?)(?:,U=\d+.*?)?(?:[:;!\uf022]2,(\w*))?", re.S)


class MailFile(NamedTuple):
    name: str  # relative to the root
    identity: str  # outlasts a change of flags
    version: str
    role: Role


def stamp(path: Path) -> str:
    """Changes when the file or folder does. It is marked while a further change could still leave it the same."""
    try:
        status = path.stat()
    except OSError:
        return "missing"
    tick = 0.1 if status.st_mtime_ns % 10_000_000 else 2.1  # FAT counts in steps of two seconds
    recent = any(abs(time.time() - moment) < tick for moment in (status.st_mtime, status.st_ctime))
    return f"{status.st_size}:{status.st_mtime_ns:x}:{status.st_ctime_ns:x}{UNSETTLED * recent}"


def unchanged(root: Path, stamps: Mapping[str, str]) -> bool:
    return bool(stamps) and all(
        UNSETTLED not in old and stamp(root / name) == old for name, old in stamps.items()
    )


def shown(path: Path) -> str:
    return os.fsencode(path).decode(errors="replace")


def cannot_read(path: Path, reason: str) -> SourceProblem:
    fix = "Check that the path is right, mounted and readable."
    return SourceProblem(
        "path_unreadable", f"Cannot read {shown(path)}: {reason.rstrip('.')}.", fix
    )


def explain(error: OSError) -> str:
    return f"{error.strerror or 'It cannot be opened'}."


@dataclass(slots=True)
class Tree:
    """One look at a path. Names are relative to it, and "" is the path itself."""

    root: Path
    stamps: dict[str, str] = field(
        default_factory=dict
    )  # of the root, mbox files and folders (which end in "/")
    files: list[MailFile] = field(default_factory=list)  # anything that may be one message
    boxes: dict[str, Role] = field(default_factory=dict)
    calendars: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)  # what could not be looked into, and why
    maildir: bool = False
    _visited: set[Path] = field(default_factory=set)

    @classmethod
    def of(cls, root: Path) -> "Tree":
        tree = cls(root, {"": stamp(root)})
        tree._visit("")
        return tree

    def _role(self, folder: str) -> Role:
        """The root is read even if it is called Trash, since the owner named it."""
        role = folder_role(folder)
        return "drafts" if role == "mail" and folder_role(self.root.name) == "drafts" else role

    def _visit(self, name: str) -> None:
        path = self.root / name
        try:
            if path.is_dir():
                self._folder(name, path)
            else:
                self._file(name, path)
        except OSError as error:
            self.failed[name] = explain(error)

    def _folder(self, name: str, path: Path) -> None:
        if path.resolve() in self._visited:
            return
        self._visited.add(path.resolve())
        prefix = f"{name}/" if name else ""
        self.stamps[prefix] = stamp(path)
        with os.scandir(path) as entries:
            children = sorted(
                entry.name for entry in entries if not _METADATA.fullmatch(entry.name)
            )
        if path.name in ("cur", "new") and (path.parent / "cur").is_dir():
            self._maildir(prefix, children)
            return
        for child in children:
            if child != "tmp" or "cur" not in children:
                self._visit(prefix + child)

    def _maildir(self, prefix: str, children: list[str]) -> None:
        self.maildir = True
        folder = self._role(prefix)
        for child in children:
            if not child.startswith(".") and (parts := _MAILDIR_NAME.fullmatch(child)):
                flags = parts[2] or ""
                role: Role = (
                    "discarded"
                    if "T" in flags or folder == "discarded"
                    else "drafts"
                    if "D" in flags
                    else folder
                )
                self.files.append(MailFile(prefix + child, parts[1], role, role))

    def _file(self, name: str, path: Path) -> None:
        suffix = path.suffix.lower()
        if name and suffix in CALENDAR_SUFFIXES:
            self.calendars.append(name)
            return
        status, before = path.stat(), stamp(path)
        if not path.is_file():
            raise OSError(0, "It is not a regular file")
        start = b"?"
        if suffix not in (".eml", ".emlx"):
            with path.open("rb") as file:
                start = file.read(256).removeprefix(codecs.BOM_UTF8).lstrip()
        if suffix in CALENDAR_SUFFIXES or start.upper().startswith(b"BEGIN:VCALENDAR"):
            self.calendars.append(name)
        elif start.startswith(b"From ") or (not start and suffix in ("", ".mbox", ".mbx")):
            self.stamps[name], self.boxes[name] = before, self._role(name)
        else:
            role = self._role(name.rpartition("/")[0])
            self.files.append(MailFile(name, name, f"{status.st_size}:{status.st_mtime_ns}", role))
