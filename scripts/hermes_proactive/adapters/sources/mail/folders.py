"""What the name of a mail folder or a Gmail label says about the mail in it."""

import re
import unicodedata
from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache
from pathlib import Path

from hermes_proactive.adapters.sources.mail.mime_text import decode_words
from hermes_proactive.model.languages import pattern_for_any, words_in_any_language
from hermes_proactive.model.mail import Filed, Mail

# What stands between the levels of a folder's path, as in `INBOX.Junk` or `Archive/2026`.
_LEVEL_SEPARATOR = re.compile(r"[./\\]")
# Letters outside ASCII as IMAP writes them (RFC 3501, 5.1.3): `&AOk-` is an e with an accent.
_IMAP_UTF7 = re.compile(r"&(?P<letters>[A-Za-z0-9+,]+)-")
_SIGNS_OF_DELIVERY = ("authentication-results", "delivered-to", "received-spf")


class Role(StrEnum):
    """How the mail in a folder is read. The values are part of stored refs."""

    MAIL = "mail"
    DRAFTS = "drafts"
    DISCARDED = "discarded"


def strongest(*roles: Role) -> Role:
    """The role of mail that has several: a draft in the trash is discarded."""
    if Role.DISCARDED in roles:
        return Role.DISCARDED
    if Role.DRAFTS in roles:
        return Role.DRAFTS
    return Role.MAIL


def role_of_names(names: Iterable[str]) -> Role:
    """The role of mail that has all these labels, or that lies within all these folders."""
    plain_names = {unicodedata.normalize("NFC", name).strip().lower() for name in names}
    if _any_is("trash", plain_names) or _any_is("spam", plain_names):
        return Role.DISCARDED
    if _any_is("drafts", plain_names) or _any_is("unsent", plain_names):
        return Role.DRAFTS
    return Role.MAIL


def _any_is(folder: str, names: set[str]) -> bool:
    return not names.isdisjoint(words_in_any_language("folders", folder))


def folder_role(path: str) -> Role:
    """The role of a folder such as `[Gmail]/Trash`, `.INBOX.Junk` or `Trash.sbd/Old`."""
    decoded = _IMAP_UTF7.sub(_decode_utf7, path)
    return role_of_names(_LEVEL_SEPARATOR.split(decoded))


@lru_cache  # it is asked for each mail of a folder
def is_sent_folder(name: str) -> bool:
    """Whether a folder such as `INBOX.Sent Items` or `[Gmail]/Sent Mail` holds sent mail."""
    return re.fullmatch(pattern_for_any("folders", "sent"), _last_level(name)) is not None


def is_drafts_folder(name: str) -> bool:
    """Whether a mail program looks for drafts in a folder such as `INBOX.Drafts`."""
    return _any_is("drafts", {_last_level(name)})


def _last_level(path: str) -> str:
    decoded = _IMAP_UTF7.sub(_decode_utf7, path)
    name = _LEVEL_SEPARATOR.split(decoded)[-1]
    return unicodedata.normalize("NFC", name).strip().lower()


def filed_on_disk(mail: Mail, path: Path) -> Filed:
    """Whether a mail from this mbox or message file is one that the owner sent."""
    folder = path.parent
    if folder.name in ("cur", "new"):
        folder = folder.parent
    names = [folder.name.removesuffix(".mbox"), path.name.removesuffix(".mbox")]

    # The sender of a mail that a server has checked or delivered may have written this header.
    if mail.headers.keys().isdisjoint(_SIGNS_OF_DELIVERY):
        names += decode_words(mail.headers.get("x-gmail-labels", "")).split(",")
    if any(map(is_sent_folder, names)):
        return Filed.SENT
    return Filed.ELSEWHERE


def _decode_utf7(encoded: re.Match[str]) -> str:
    letters = encoded["letters"].replace(",", "/")
    return f"+{letters}-".encode().decode("utf-7", "replace")
