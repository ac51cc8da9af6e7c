"""Keys and tokens: in the OS keyring, or in owner-only files outside the profile.

`keyring` is imported where it is used, because it is slow to load and most servers go without.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hermes_proactive.adapters.private_files import write_private
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.ports import Secrets
from hermes_proactive.model.values import frozen

KEYRING = "keyring"  # a place for secrets; any other is an absolute folder
SERVICE = "hermes-proactive"
_INDEX = "names"  # a keyring cannot be listed, so each profile notes here what it put there
_TRIAL = "trial"


@contextmanager
def _reaching_keyring() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each backend raises its own platform's errors
        raise Problem("keyring_unreachable", error=type(error).__name__) from error


@frozen
class KeyringSecrets:
    """One profile's entries in the OS keyring."""

    profile: str

    def get(self, name: str) -> str | None:
        import keyring

        with _reaching_keyring():
            return keyring.get_password(SERVICE, self._entry(name))

    def set(self, name: str, value: str) -> None:
        names = self.names()
        if name not in names:
            self._write(_INDEX, " ".join([*names, name]))
        self._write(name, value)

    def delete(self, name: str) -> None:
        import keyring

        if self.get(name) is None:
            return
        with _reaching_keyring():
            keyring.delete_password(SERVICE, self._entry(name))

    def names(self) -> list[str]:
        """The name of every secret that was ever set."""
        index = self.get(_INDEX) or ""
        return index.split()

    def _write(self, name: str, value: str) -> None:
        import keyring

        entry = self._entry(name)
        with _reaching_keyring():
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


def open_secrets(place: str, profile: str) -> Secrets:
    """A profile's secrets, in the place that its store has recorded."""
    if place == KEYRING:
        return KeyringSecrets(profile)
    return FileSecrets(Path(place))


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
