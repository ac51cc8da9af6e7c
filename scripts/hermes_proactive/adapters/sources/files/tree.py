"""Finding the mail and calendar files under a path."""

import codecs
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from hermes_proactive.adapters.sources.archives import BYTES_NEEDED, check_is_unpacked
from hermes_proactive.adapters.sources.files.errors import as_problem, check_is_regular
from hermes_proactive.adapters.sources.mail.folders import Role, folder_role, strongest
from hermes_proactive.adapters.stamps import stamp
from hermes_proactive.model.errors import Problem

ROOT = ""  # the name of the path itself

_CALENDAR_SUFFIXES = (".ics", ".ical", ".icalendar")
_MESSAGE_SUFFIXES = (".eml", ".emlx")
_MBOX_SUFFIXES = ("", ".mbox", ".mbx")

# What mail programs, sync tools and systems keep beside the mail, such as `Inbox.msf`.
_METADATA = re.compile(
    r"""
    \._.* | \.ds_store | .*\.plist | table_of_contents             # macOS and Apple Mail
    | thumbs\.db | desktop\.ini | lost\+found                      # Windows and Linux
    | \.git | \.stfolder | \.stversions                            # Git and Syncthing
    | \.uidvalidity | \.mbsyncstate.* | \.isyncuidmap.*            # mbsync
    | \.notmuch | \.mh_sequences                                   # notmuch and MH
    | dovecot[.-].* | courier.* | subscriptions                    # mail servers
    | maildirfolder | maildirsize
    | .*\.msf | .*\.mozmsgs | nstmp.*                              # Thunderbird
    | (msgfilterrules|popstate|rules)\.dat | (filter|junk)log\.html
    | displayname | color                                          # vdirsyncer
    | .*\.lock | .*\.tmp
    """,
    re.IGNORECASE | re.VERBOSE,
)
# The name of a message in a Maildir, such as `1803891600.R12.host,U=7:2,RS`.
_MAILDIR_NAME = re.compile(
    r"""
    (?P<identity> .*? )
    (?: ,U=\d+ .*? )?                         # the UID that mbsync adds
    (?: [:;!\uf022] 2, (?P<flags> \w* ) )?    # a colon, or what stands for one on Windows
    """,
    re.DOTALL | re.VERBOSE,
)


class MailFile(NamedTuple):
    """A file that may hold one message."""

    name: str
    identity: str  # outlasts a change of flags
    version: str  # differs when the file must be read again
    role: Role


@dataclass(slots=True)
class Tree:
    """What one look under a path has found. All names are relative to the path."""

    root: Path
    # Of the root, of each mbox, and of each folder, whose name ends in a slash here.
    stamps: dict[str, str] = field(default_factory=dict)
    files: list[MailFile] = field(default_factory=list)
    boxes: dict[str, Role] = field(default_factory=dict)
    calendars: list[str] = field(default_factory=list)
    failed: dict[str, Problem] = field(default_factory=dict)  # what could not be looked into
    has_maildir: bool = False


def look_under(root: Path) -> Tree:
    """List and sort all that lies under a path, which may be a single file."""
    walker = _Walker(root)
    walker.visit(ROOT)
    return walker.tree


class _Walker:
    """Fills a `Tree`. It follows links, and enters no folder twice."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.tree = Tree(root, stamps={ROOT: stamp(root)})
        self.visited: set[Path] = set()

    def visit(self, name: str) -> None:
        path = self.root / name
        try:
            if path.is_dir():
                self._visit_folder(name, path)
            else:
                self._visit_file(name, path)
        except (OSError, Problem) as error:
            self.tree.failed[name] = as_problem(error)

    def _visit_folder(self, name: str, path: Path) -> None:
        real_path = path.resolve()
        if real_path in self.visited:
            return
        self.visited.add(real_path)

        prefix = ""
        if name != ROOT:
            prefix = f"{name}/"
        self.tree.stamps[prefix] = stamp(path)
        children = _children(path)
        if _holds_maildir_messages(path):
            self._add_maildir(prefix, children)
            return
        for child in children:
            holds_unfinished_deliveries = child == "tmp" and "cur" in children
            if not holds_unfinished_deliveries:
                self.visit(prefix + child)

    def _add_maildir(self, prefix: str, children: list[str]) -> None:
        """Add the messages of a Maildir by their names alone, since their content never changes."""
        self.tree.has_maildir = True
        folder = self._role(prefix)
        for child in children:
            parts = _MAILDIR_NAME.fullmatch(child)
            if parts is None or child.startswith("."):
                continue
            role = strongest(folder, _role_by_flags(parts["flags"] or ""))
            file = MailFile(prefix + child, identity=parts["identity"], version=role, role=role)
            self.tree.files.append(file)

    def _visit_file(self, name: str, path: Path) -> None:
        """Sort a file by its suffix or, where that says nothing, by how it begins."""
        suffix = path.suffix.lower()
        if name != ROOT and suffix in _CALENDAR_SUFFIXES:
            self.tree.calendars.append(name)
            return
        status = path.stat()
        stamp_before_reading = stamp(path)
        check_is_regular(path)

        if suffix in _MESSAGE_SUFFIXES:
            self._add_message(name, status)
            return
        beginning = _beginning(path)
        if suffix in _CALENDAR_SUFFIXES or beginning.upper().startswith(b"BEGIN:VCALENDAR"):
            self.tree.calendars.append(name)
        elif _is_mbox(suffix, beginning):
            self.tree.stamps[name] = stamp_before_reading
            self.tree.boxes[name] = self._role(name)
        else:
            self._add_message(name, status)

    def _add_message(self, name: str, status: os.stat_result) -> None:
        folder, _, _ = name.rpartition("/")
        version = f"{status.st_size}:{status.st_mtime_ns}"
        file = MailFile(name, identity=name, version=version, role=self._role(folder))
        self.tree.files.append(file)

    def _role(self, folder: str) -> Role:
        """A folder's role. The root is read even if it is called Trash: the owner named it."""
        role = folder_role(folder)
        if role == Role.MAIL and folder_role(self.root.name) == Role.DRAFTS:
            return Role.DRAFTS
        return role


def _children(folder: Path) -> list[str]:
    with os.scandir(folder) as entries:
        return sorted(entry.name for entry in entries if not _METADATA.fullmatch(entry.name))


def _holds_maildir_messages(folder: Path) -> bool:
    return folder.name in ("cur", "new") and (folder.parent / "cur").is_dir()


def _role_by_flags(flags: str) -> Role:
    if "T" in flags:
        return Role.DISCARDED
    if "D" in flags:
        return Role.DRAFTS
    return Role.MAIL


def _beginning(path: Path) -> bytes:
    """The first bytes of a file's text. Raises `Problem` for an archive."""
    with path.open("rb") as file:
        beginning = file.read(BYTES_NEEDED)
    check_is_unpacked(beginning)
    return beginning.removeprefix(codecs.BOM_UTF8).lstrip()


def _is_mbox(suffix: str, beginning: bytes) -> bool:
    if not beginning:
        return suffix in _MBOX_SUFFIXES
    return beginning.startswith(b"From ")
