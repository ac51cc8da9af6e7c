"""Keys and tokens: in the OS keyring, or in owner-only files outside the profile."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hermes_proactive.adapters.private_files import write_private
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.ports import Secrets
from hermes_proactive.model.values import frozen

KEYRING = "keyring"
SERVICE = "hermes-proactive"
_INDEX = "names"  # a keyring cannot be listed, so each profile notes what it put there


@contextmanager
def _reaching_keyring() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each backend raises its own platform's errors
        raise Problem(
            "keyring_unreachable",
            f"The OS keyring is locked or cannot be reached ({type(error).__name__}).",
            "Unlock it. On Linux, Hermes's gateway must be started inside your desktop session, with its D-Bus.",
        ) from error


@frozen
class KeyringSecrets:
    profile: str

    def get(self, name: str) -> str | None:
        import keyring

        with _reaching_keyring():
            return keyring.get_password(SERVICE, f"{self.profile}/{name}")

    def set(self, name: str, value: str) -> None:
        import keyring

        if name != _INDEX and name not in (names := self.names()):
            self.set(_INDEX, " ".join([*names, name]))
        with _reaching_keyring():
            keyring.set_password(SERVICE, f"{self.profile}/{name}", value)
            if keyring.get_password(SERVICE, f"{self.profile}/{name}") != value:
                raise LookupError  # the null backend accepts writes and forgets them

    def names(self) -> list[str]:
        return (self.get(_INDEX) or "").split()

    def delete(self, name: str) -> None:
        import keyring

        if self.get(name) is not None:
            with _reaching_keyring():
                keyring.delete_password(SERVICE, f"{self.profile}/{name}")


@frozen
class FileSecrets:
    folder: Path

    def get(self, name: str) -> str | None:
        try:
            return (self.folder / name).read_text(encoding="utf-8").strip()
        except FileNotFoundError:
            return None
        except (OSError, UnicodeDecodeError) as error:
            cause = f"{self.folder / name} cannot be read ({type(error).__name__})."
            raise Problem("key_unreadable", cause, "Run as the user who set it up.") from error

    def set(self, name: str, value: str) -> None:
        for folder in (self.folder.parent, self.folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_private(self.folder / name, value.encode())

    def delete(self, name: str) -> None:
        (self.folder / name).unlink(missing_ok=True)


def open_secrets(place: str, profile: str) -> Secrets:
    """`place` is what the store recorded: `keyring`, or an absolute folder."""
    return KeyringSecrets(profile) if place == KEYRING else FileSecrets(Path(place))


def wipe(place: str, profile: str) -> None:
    if place == KEYRING:
        secrets = KeyringSecrets(profile)
        for name in (*secrets.names(), _INDEX):
            secrets.delete(name)
    elif Path(place).name == profile and Path(place).exists():
        shutil.rmtree(place)
        with suppress(OSError):
            Path(place).parent.rmdir()


def keyring_works() -> bool:
    try:
        KeyringSecrets("trial").set("trial", "trial")
        wipe(KEYRING, "trial")
    except Problem:
        return False
    return True
