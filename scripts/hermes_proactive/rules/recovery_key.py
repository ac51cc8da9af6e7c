"""The store's keys in a form that can be copied by hand.

It is base32, in groups of five, of each key after its version and then a short checksum.
"""

import base64
import hashlib
import re
from collections.abc import Mapping

from hermes_proactive.model.errors import Problem

_VERSION_BYTES = 2
_ENTRY_BYTES = _VERSION_BYTES + 32
_CHECKSUM_BYTES = 3
_GROUP_LETTERS = 5
_BASE32_BLOCK = 8

# Whatever the owner put between the groups: "ABCDE-FGHIJ", "abcde fghij".
_SEPARATOR = re.compile(r"[\W_]")
# Base32 has none of these digits, so each is a misread letter.
_LOOKALIKES = str.maketrans("018", "OIB")


def spell_keys(keys: Mapping[int, bytes]) -> str:
    data = b""
    for version, key in keys.items():
        data += version.to_bytes(_VERSION_BYTES) + key
    letters = base64.b32encode(data + _checksum(data)).decode().rstrip("=")
    starts = range(0, len(letters), _GROUP_LETTERS)
    return "-".join(letters[start : start + _GROUP_LETTERS] for start in starts)


def parse_keys(typed: str) -> dict[int, bytes]:
    """Read what `spell_keys` wrote, in any case and with any separators."""
    letters = _SEPARATOR.sub("", typed.upper()).translate(_LOOKALIKES)
    padding = "=" * (-len(letters) % _BASE32_BLOCK)
    try:
        decoded = base64.b32decode(letters + padding)
    except ValueError as error:
        raise Problem("bad_recovery_key") from error

    data = decoded[:-_CHECKSUM_BYTES]
    if len(data) < _ENTRY_BYTES or not decoded.endswith(_checksum(data)):
        raise Problem("bad_recovery_key")

    keys = {}
    for start in range(0, len(data), _ENTRY_BYTES):
        entry = data[start : start + _ENTRY_BYTES]
        version = int.from_bytes(entry[:_VERSION_BYTES])
        keys[version] = entry[_VERSION_BYTES:]
    return keys


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:_CHECKSUM_BYTES]
