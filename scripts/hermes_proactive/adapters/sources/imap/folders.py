"""Which of a server's folders are read."""

from imapclient import IMAPClient

from hermes_proactive.adapters.sources.mail.folders import Role, folder_role, is_sent_folder
from hermes_proactive.model.values import frozen

INBOX = "INBOX"

# Folders that cannot be opened, hold no live mail, or only show the mail of others again.
_SKIPPED_FLAGS = {
    rb"\noselect",
    rb"\nonexistent",
    rb"\trash",
    rb"\junk",
    rb"\drafts",
    rb"\all",
    rb"\flagged",
    rb"\important",
}


@frozen
class Folder:
    name: str
    holds_sent_mail: bool


def is_gmail(client: IMAPClient) -> bool:
    return bool(client.has_capability("X-GM-EXT-1"))


def live_folders(client: IMAPClient) -> list[Folder]:
    """The owner's folders that hold live mail."""
    flags_by_name = {}
    for flags, _delimiter, name in client.list_folders():
        flags_by_name[name] = {flag.lower() for flag in flags}

    if is_gmail(client):  # its other folders are labels on this one
        for name, flags in flags_by_name.items():
            if rb"\all" in flags:
                return [Folder(name, holds_sent_mail=True)]

    foreign = foreign_prefixes(client)
    folders = [Folder(INBOX, holds_sent_mail=False)]
    for name, flags in flags_by_name.items():
        if name.upper() == INBOX or name.startswith(foreign):
            continue
        if flags & _SKIPPED_FLAGS or folder_role(name) != Role.MAIL:
            continue
        is_sent = rb"\sent" in flags or is_sent_folder(name)
        folders.append(Folder(name, holds_sent_mail=is_sent))
    return folders


def foreign_prefixes(client: IMAPClient) -> tuple[str, ...]:
    """How the names of other users' folders, and of shared ones, begin."""
    if not client.has_capability("NAMESPACE"):
        return ()
    prefixes: list[str] = []
    _personal, *others = client.namespace()
    for namespace in others:
        prefixes.extend(prefix for prefix, _delimiter in namespace or () if prefix)
    return tuple(prefixes)
