"""Reading files that hold one message each: those of a Maildir, .eml and .emlx."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from hermes_proactive.adapters.sources.files.errors import as_problem, shown
from hermes_proactive.adapters.sources.files.progress import Progress, place_of
from hermes_proactive.adapters.sources.files.tree import MailFile
from hermes_proactive.adapters.sources.mail.folders import Role
from hermes_proactive.adapters.sources.mail.mbox import marked_role
from hermes_proactive.adapters.sources.mail.mime import check_size
from hermes_proactive.adapters.stamps import stamp
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.sources import Batch, opaque

UNREAD_SUFFIX = ".unread"  # of the ref under which an unreadable file is reported

_PLACE_PREFIX = "f"
_MOST_WATCHED = 100


def file_place(identity: str) -> str:
    """What the refs of all versions of one file begin with."""
    return _PLACE_PREFIX + opaque(identity)[:18]


class MessageFileReader:
    """Reads the single-message files that are new or have changed."""

    def __init__(self, root: Path, progress: Progress) -> None:
        self.root = root
        self.progress = progress
        self.refused: set[str] = set()
        # The stamps of some refused files, so that an idle pull notices when one is mended.
        self.watched: dict[str, str] = {}

    def read(self, files: list[MailFile]) -> Iterator[Batch]:
        """Read each file whose present version is unknown, and drop its earlier versions."""
        progress = self.progress
        earlier = self._known_by_place()
        for file in files:
            place = file_place(file.identity)
            ref = f"{place}.{opaque(file.version)[:6]}"
            is_wanted = file.role != Role.DISCARDED and ref not in progress.known
            if is_wanted and self._try_to_read(file, ref):
                progress.drop(earlier.pop(place, []))
            if progress.is_full():
                yield from progress.flush()

    def refuse(self, identity: str, name: str, problem: Problem, file_stamp: str) -> None:
        """Report a file. Its message's own ref stays unknown, so that it is tried again."""
        ref = file_place(identity) + UNREAD_SUFFIX
        self.progress.refuse(ref, shown(self.root / name), problem)
        self.refused.add(name)
        if len(self.watched) < _MOST_WATCHED:
            self.watched[name] = file_stamp

    def _known_by_place(self) -> dict[str, list[str]]:
        refs = defaultdict(list)
        for ref in self.progress.known:
            if ref.startswith(_PLACE_PREFIX):
                refs[place_of(ref)].append(ref)
        return refs

    def _try_to_read(self, file: MailFile, ref: str) -> bool:
        """Add one file's message to the batch, and say whether that worked."""
        path = self.root / file.name
        stamp_before_reading = stamp(path)
        try:
            status = path.stat()
            check_size(status.st_size)
            raw = _message_in(path)
            self.progress.take(ref, raw, marked_role(raw, file.role), path, status.st_mtime)
        except FileNotFoundError:
            return False  # it was renamed since the listing
        except (OSError, Problem) as error:
            self.refuse(file.identity, file.name, as_problem(error), stamp_before_reading)
            return False
        return True


def _message_in(path: Path) -> bytes:
    """A file's message. Apple Mail puts its length before it, and a property list after it."""
    content = path.read_bytes()
    if path.suffix != ".emlx":
        return content
    length, _, rest = content.partition(b"\n")
    if not length.strip().isdigit():
        return b""
    return rest[: int(length)]
