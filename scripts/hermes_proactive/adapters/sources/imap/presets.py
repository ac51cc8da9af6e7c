"""The mail providers whose servers we know, from `templates/imap.toml`."""

import re

from hermes_proactive.model.languages import read_table
from hermes_proactive.model.shipped import TEMPLATES
from hermes_proactive.model.values import frozen

IMAP_DATA = TEMPLATES / "imap.toml"

# hotmail.com, live.fr, outlook.com.au; but not live.unc.edu
_MICROSOFT_DOMAIN = re.compile(r"(outlook|hotmail|live|msn)(\.com?)?\.[a-z]{2,3}")


@frozen
class Preset:
    """One provider."""

    host: str
    smtp: str  # HOST:PORT
    domains: list[str]  # of the addresses that it serves
    password_page: str  # where its app password is made


def presets() -> dict[str, Preset]:
    """Every preset, by the name that `--host` takes."""
    table = read_table(IMAP_DATA)["presets"]
    return {name: Preset(**fields) for name, fields in table.items()}


def is_microsoft_domain(domain: str) -> bool:
    """Whether a domain is one of Outlook.com's, under any country's ending."""
    return bool(_MICROSOFT_DOMAIN.fullmatch(domain))


def preset_for_domain(domain: str) -> Preset | None:
    for preset in presets().values():
        if domain in preset.domains:
            return preset
    return None


def preset_for_host(host: str) -> Preset | None:
    for preset in presets().values():
        if host == preset.host:
            return preset
    return None
