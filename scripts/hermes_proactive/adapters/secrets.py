"""Keys and tokens: in the OS keyring, or in owner-only files, which a secret may lock.

`keyring` is imported where it is used, because it is slow to load and most servers go without.
"""

import hmac
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hermes_proactive.adapters.cipher import Cipher
from hermes_proactive.adapters.private_files import write_private
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.values import frozen

KEYRING = "keyring"  # a place for secrets; any other is an absolute folder
SERVICE = "hermes-proactive"
_INDEX = "names"  # a keyring cannot be listed, so each profile notes here what it put there
_TRIAL = "trial"

# A Windows credential holds 2,560 bytes of UTF-16, so a longer secret is kept in pieces. Its own
# entry then says on which of two shelves they are. A new value goes to the other shelf, so that a
# crash or a reader never meets half of it.
_PIECE_LENGTH = 600
_IN_PIECES = "hermes-proactive pieces:"
_SHELVES = ("a", "b")

# On macOS an entry is replaced by deleting it and adding it again. Meanwhile a spare has the value.
_SPARE = "/spare"

# How the owner names a secret of their own: `file:/run/secrets/nudges` or `env:NUDGES_LOCK`.
IN_FILE = "file:"
IN_VARIABLE = "env:"
SHORTEST_LOCK = 32  # characters. It is not stretched, since every job must read it
_LOCKED_BY = ".locked-by"  # in a folder of secrets: the name of the secret that locks them


@contextmanager
def _reaching_keyring() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each backend raises its own platform's errors
        raise Problem("keyring_unreachable", error=type(error).__name__) from error


def _keep_on_this_machine() -> None:
    """Unless told otherwise, Windows lets what is written follow a roaming profile."""
    import keyring

    chosen = keyring.get_keyring()
    for backend in getattr(chosen, "backends", [chosen]):  # several may be chained
        if hasattr(backend, "persist"):
            backend.persist = "local machine"


@frozen
class KeyringSecrets:
    """One profile's entries in the OS keyring."""

    profile: str

    def get(self, name: str) -> str | None:
        value = self._read_or_spare(name)
        if value is None or not value.startswith(_IN_PIECES):
            return value
        return "".join(self._pieces(name, shelf=value.removeprefix(_IN_PIECES)))

    def set(self, name: str, value: str) -> None:
        names = self.names()
        if name not in names:
            self._put(_INDEX, " ".join([*names, name]))
        self._put(name, value)

    def delete(self, name: str) -> None:
        self._discard(name + _SPARE)
        self._discard(name)
        for shelf in _SHELVES:
            self._clear(name, shelf)

    def names(self) -> list[str]:
        """The name of every secret that was ever set."""
        index = self.get(_INDEX) or ""
        return index.split()

    def _put(self, name: str, value: str) -> None:
        if len(value) <= _PIECE_LENGTH:
            self._replace(name, value)
            return
        shelf, other = _SHELVES
        if self._read_or_spare(name) == _IN_PIECES + shelf:
            shelf = other
        self._clear(name, shelf)
        for number, start in enumerate(range(0, len(value), _PIECE_LENGTH)):
            self._write(f"{name}/{shelf}{number}", value[start : start + _PIECE_LENGTH])
        self._replace(name, _IN_PIECES + shelf)

    def _replace(self, name: str, value: str) -> None:
        """Write an entry so that it, or its spare, is there at every moment."""
        if self._read(name) is not None:
            self._write(name + _SPARE, value)
        self._write(name, value)
        self._discard(name + _SPARE)

    def _read_or_spare(self, name: str) -> str | None:
        """The entry is tried twice, since a writer may have removed the spare in between."""
        for entry in (name, name + _SPARE, name):
            value = self._read(entry)
            if value is not None:
                return value
        return None

    def _discard(self, name: str) -> None:
        if self._read(name) is not None:
            self._remove(name)

    def _pieces(self, name: str, shelf: str) -> list[str]:
        pieces: list[str] = []
        while piece := self._read(f"{name}/{shelf}{len(pieces)}"):
            pieces.append(piece)
        return pieces

    def _clear(self, name: str, shelf: str) -> None:
        """Last piece first, so that a crash leaves none that cannot be found."""
        for number in reversed(range(len(self._pieces(name, shelf)))):
            self._remove(f"{name}/{shelf}{number}")

    def _read(self, name: str) -> str | None:
        import keyring

        with _reaching_keyring():
            return keyring.get_password(SERVICE, self._entry(name))

    def _remove(self, name: str) -> None:
        import keyring

        with _reaching_keyring():
            keyring.delete_password(SERVICE, self._entry(name))

    def _write(self, name: str, value: str) -> None:
        import keyring

        entry = self._entry(name)
        with _reaching_keyring():
            _keep_on_this_machine()
            keyring.set_password(SERVICE, entry, value)
            if keyring.get_password(SERVICE, entry) != value:
                raise LookupError  # the null backend accepts writes and forgets them

    def _entry(self, name: str) -> str:
        return f"{self.profile}/{name}"


@frozen
class FileSecrets:
    """One profile's folder, with a file for each secret."""

    folder: Path

    def get(self, name: str) -> str | None:
        path = self.folder / name
        try:
            return path.read_text(encoding="utf-8").strip()
        except FileNotFoundError:
            return None
        except (OSError, UnicodeDecodeError) as error:
            raise Problem("key_unreadable", path=path, error=type(error).__name__) from error

    def set(self, name: str, value: str) -> None:
        for folder in (self.folder.parent, self.folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_private(self.folder / name, value.encode())

    def delete(self, name: str) -> None:
        (self.folder / name).unlink(missing_ok=True)

    def names(self) -> list[str]:
        return [path.name for path in self.folder.glob("[!.]*")]


@frozen
class LockedSecrets:
    """Files that are encrypted under a secret of the owner's, so they may lie beside the store."""

    files: FileSecrets
    lock: str  # that secret's name

    def get(self, name: str) -> str | None:
        sealed = self.files.get(name)
        if sealed is None:
            return None
        cipher = self._cipher()
        try:
            return cipher.open("secrets", name, bytes.fromhex(sealed)).decode()
        except (Problem, ValueError) as error:
            raise Problem("wrong_key-lock", lock=self.lock) from error

    def set(self, name: str, value: str) -> None:
        sealed = self._cipher().seal("secrets", name, value.encode())
        self.files.set(name, sealed.hex())

    def delete(self, name: str) -> None:
        self.files.delete(name)

    def names(self) -> list[str]:
        return self.files.names()

    def _cipher(self) -> Cipher:
        key = hmac.digest(read_lock(self.lock), SERVICE.encode(), "sha256")
        return Cipher(SERVICE, {1: key})


def read_lock(lock: str) -> bytes:
    """The owner's secret of that name."""
    value = b""
    if lock.startswith(IN_VARIABLE):
        variable = lock.removeprefix(IN_VARIABLE)
        value = os.fsencode(os.getenv(variable, ""))
    else:
        with suppress(OSError):
            value = Path(lock.removeprefix(IN_FILE)).read_bytes()
    value = value.strip()
    if len(value) < SHORTEST_LOCK:
        raise Problem("key_missing-lock", lock=lock, shortest=SHORTEST_LOCK)
    return value


def lock_of(place: str) -> str | None:
    """The name of the owner's secret that locks a place, if one does."""
    if place == KEYRING:
        return None
    return FileSecrets(Path(place)).get(_LOCKED_BY)


def set_lock(place: str, lock: str | None) -> None:
    """Say which secret locks what is saved in a folder from now on."""
    files = FileSecrets(Path(place))
    if lock is None:
        files.delete(_LOCKED_BY)
    else:
        files.set(_LOCKED_BY, lock)


def open_secrets(place: str, profile: str) -> KeyringSecrets | FileSecrets | LockedSecrets:
    """A profile's secrets, in the place that its store has recorded."""
    if place == KEYRING:
        return KeyringSecrets(profile)
    files = FileSecrets(Path(place))
    lock = lock_of(place)
    if lock:
        return LockedSecrets(files, lock)
    return files


def readable_secrets(place: str, profile: str) -> dict[str, str]:
    """Every secret of a profile that can still be read, by name."""
    values = {}
    with suppress(Problem):
        secrets = open_secrets(place, profile)
        for name in secrets.names():
            with suppress(Problem):
                values[name] = secrets.get(name)
    return {name: value for name, value in values.items() if value is not None}


def wipe(place: str, profile: str) -> None:
    """Delete every secret of a profile."""
    if place == KEYRING:
        secrets = KeyringSecrets(profile)
        for name in (*secrets.names(), _INDEX):
            secrets.delete(name)
        return
    folder = Path(place)
    # The place is read from the store. Only a folder that is named for the profile is ours.
    if folder.name == profile and folder.exists():
        shutil.rmtree(folder)
        with suppress(OSError):  # other profiles keep their folders there too
            folder.parent.rmdir()


def keyring_works() -> bool:
    """Whether the keyring keeps a secret and gives it back."""
    try:
        KeyringSecrets(_TRIAL).set(_TRIAL, _TRIAL)
        wipe(KEYRING, _TRIAL)
    except Problem:
        return False
    return True
