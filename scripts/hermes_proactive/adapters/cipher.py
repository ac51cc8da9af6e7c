"""AES-GCM for stored values, and keyed hashes to look them up by."""

import base64
import hmac
import json
import os
from collections.abc import Mapping

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from hermes_proactive.model.errors import Problem

KEY_NAME = "store-key"  # among the profile's secrets
KEY_BYTES = 32
VERSION_BYTES = 2
_NONCE_BYTES = 12
_HASH_BYTES = 16

Keys = Mapping[int, bytes]  # by version; the highest one seals
RowId = str | int


def new_key() -> bytes:
    return os.urandom(KEY_BYTES)


def dump_keys(keys: Keys) -> str:
    encoded = {version: base64.b64encode(key).decode() for version, key in keys.items()}
    return json.dumps(encoded)


def load_keys(text: str) -> Keys:
    """Read what `dump_keys` wrote. Anything else raises ValueError."""
    keys = {}
    try:
        for version, encoded in json.loads(text).items():
            keys[int(version)] = base64.b64decode(encoded, validate=True)
    except (AttributeError, TypeError) as error:
        raise ValueError("not a set of keys") from error
    lengths = {len(key) for key in keys.values()}
    if lengths != {KEY_BYTES}:
        raise ValueError("not a set of keys")
    return keys


def key_version(sealed: bytes) -> int:
    """The version of the key that sealed a value."""
    return int.from_bytes(sealed[:VERSION_BYTES])


class Cipher:
    """Seals values so that each opens only in its own profile, table and row.

    A sealed value is the key's version, a nonce, the ciphertext and its tag.
    """

    def __init__(self, profile: str, keys: Keys) -> None:
        self._profile = profile
        self._keys = {version: AESGCM(key) for version, key in keys.items()}
        self.version = max(keys)

    def seal(self, table: str, row: RowId, data: bytes) -> bytes:
        key = self._keys[self.version]
        nonce = os.urandom(_NONCE_BYTES)
        ciphertext = key.encrypt(nonce, data, self._place(table, row))
        return self.version.to_bytes(VERSION_BYTES) + nonce + ciphertext

    def open(self, table: str, row: RowId, sealed: bytes) -> bytes:
        nonce_end = VERSION_BYTES + _NONCE_BYTES
        try:
            key = self._keys[key_version(sealed)]
            nonce = sealed[VERSION_BYTES:nonce_end]
            return key.decrypt(nonce, sealed[nonce_end:], self._place(table, row))
        except (KeyError, InvalidTag, ValueError, TypeError) as error:
            raise Problem("store_damaged-value", table=table) from error

    def _place(self, table: str, row: RowId) -> bytes:
        return f"{self._profile}\0{table}\0{row}".encode()


def blind(index_key: bytes, purpose: str, value: str) -> str:
    """A keyed hash of a value. It finds the value's row, and tells nothing without the key."""
    message = f"{purpose}\0{value}".encode(errors="surrogatepass")
    digest = hmac.digest(index_key, message, "sha256")
    return digest[:_HASH_BYTES].hex()
