"""The CalDAV providers whose servers we know, and how a typed address is read."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from hermes_proactive.model.errors import Problem

# Their names are those of the IMAP presets, which have the domains and the page for app passwords.
SERVERS = {
    "icloud": "https://caldav.icloud.com/",
    "fastmail": "https://caldav.fastmail.com/dav/",
}
NEXTCLOUD = "nextcloud"  # everybody's is somewhere else
PROVIDER_NAMES = (*SERVERS, NEXTCLOUD)

# All that follows Nextcloud's own folder in an address copied from it: /index.php/apps/calendar
_INSIDE_NEXTCLOUD = re.compile(r"/(?:(?:index\.php|remote\.php|apps)(?:/.*)?)?$")


def server_url(typed: str, provider: str | None) -> str:
    """The address at which to look for calendars. Raises `Problem` if it cannot be one."""
    url = typed.strip(" <>'\"")
    if "://" not in url:
        url = f"https://{url}"
    try:
        parts = urlsplit(url)
        is_plain = parts.hostname and parts.port != 0 and parts.username is None
    except ValueError:
        is_plain = False
    if not is_plain:
        raise Problem("caldav_address")
    check_is_private(url)

    path = parts.path or "/"
    if provider == NEXTCLOUD:
        path = _INSIDE_NEXTCLOUD.sub("", path) + "/remote.php/dav/"
    return f"{parts.scheme}://{parts.netloc.lower()}{path}"


def check_is_private(url: str) -> None:
    """Refuse an address to which a password would travel unencrypted."""
    scheme = urlsplit(url).scheme
    if not (scheme == "https" or (scheme == "http" and is_on_this_machine(url))):
        raise Problem("caldav_insecure")


def is_on_this_machine(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
