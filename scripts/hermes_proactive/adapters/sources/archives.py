"""Telling an archive by its first bytes, so that it is not read as the mail or events in it."""

import re

from hermes_proactive.model.errors import Problem

BYTES_NEEDED = 512

_ARCHIVE = re.compile(
    rb"""
    PK (?: \x03\x04 | \x05\x06 )    # zip
    | \x1f\x8b                      # gzip, as in .tgz
    | BZh \d 1AY&SY                 # bzip2
    | \xfd 7zXZ                     # xz
    | \x28\xb5\x2f\xfd              # zstd
    | 7z \xbc\xaf                   # 7-Zip
    | Rar! \x1a                     # RAR
    | .{256} \x00 ustar             # tar
    """,
    re.DOTALL | re.VERBOSE,
)


def check_is_unpacked(beginning: bytes) -> None:
    """Refuse a file that begins as an archive does."""
    if _ARCHIVE.match(beginning):
        raise Problem("file_error-archive")
