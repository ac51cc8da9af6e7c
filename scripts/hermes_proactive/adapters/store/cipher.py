"""AES-GCM for stored values, and keyed hashes to look them up by."""

import base64
import hmac
import json
import os
from collections.abc import Mapping

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from hermes_proactive.model.errors import Problem

KEY_NAME = "store-key"
Keys = Mapping[int, bytes]  # by version; the highest one seals


def new_key() -> bytes:
    return os.urandom(32)


def dump_keys(keys: Keys) -> str:
    return json.dumps({version: base64.b64encode(key).decode() for version, key in keys.items()})


def load_keys(text: str) -> Keys:
    """Raises ValueError for anything that `dump_keys` did not write."""
    try:
        keys = {
            int(version): base64.b64decode(key, validate=True)
            for version, key in json.loads(text).items()
        }
    except (AttributeError, TypeError) as error:
        raise ValueError("not a set of keys") from error
    if not keys or any(len(key) != 32 for key in keys.values()):
        raise ValueError("not a set of keys")
    return keys


class Cipher:
    """A sealed value is key version (2 bytes), nonce (12), ciphertext and tag. It opens only where it was sealed."""

    def __init__(self, profile: str, keys: Keys) -> None:
        self._profile = profile
        self._keys = {version: AESGCM(key) for version, key in keys.items()}
        self.version = max(keys)

    def _place(self, field: str, row: str | int) -> bytes:
        return f"{self._profile}\0{field}\0{row}".encode()

    def seal(self, field: str, row: str | int, data: bytes) -> bytes:
        nonce = os.urandom(12)
        return (
            self.version.to_bytes(2)
            + nonce
            + self._keys[self.version].encrypt(nonce, data, self._place(field, row))
        )

    def open(self, field: str, row: str | int, sealed: bytes) -> bytes:
        try:
            return self._keys[int.from_bytes(sealed[:2])].decrypt(
                sealed[2:14], sealed[14:], self._place(field, row)
            )
        except (KeyError, InvalidTag, ValueError, TypeError) as error:
            raise Problem(
                "store_damaged",
                f"A value in the store's {field} does not open with its key.",
                "Go back to a backup: hermes-proactive restore FILE",
            ) from error


def blind(index_key: bytes, field: str, value: str) -> str:
    return hmac.digest(index_key, f"{field}\0{value}".encode(errors="surrogatepass"), "sha256")[
        :16
    ].hex()
