"""Whether a mail's From can be believed, by what the owner's own provider found (RFC 8601).

A sender can write any header, so a check counts only if it is the topmost that decides anything,
and bears the name of a server that delivered the mail.
"""

from collections.abc import Iterator
from typing import NamedTuple

from hermes_proactive.model.languages import read_table
from hermes_proactive.model.mail import Mail, Trust
from hermes_proactive.model.people import Owner
from hermes_proactive.rules.addresses import DOMAINS, organisation_of, own_address
from hermes_proactive.rules.reading.patterns import lazy

_MAX_HEADER = 4000
_UNNAMED_CHECKER = "outlook.com"  # Microsoft alone leaves out its server's name
_FAILURES = ("fail", "softfail", "hardfail")
# The properties in which each method names the domain that it checked.
_CHECKED_DOMAIN = {
    "dmarc": ("header.from",),
    "dkim": ("header.d", "header.i"),
    "spf": ("smtp.mailfrom", "smtp.mail"),
    "compauth": (),
}

# A comment or a quoted reason, in which a sender's own words may stand: "(sender IP is ...)".
_ASIDE = lazy(r'\([^()]*\)|"[^"]*"')
_PROPERTY = lazy(r"(?<![\w.-])([\w.-]+) ?= ?(\S+)")  # "dkim=pass", "header.d=example.com"
_RECEIVER = lazy(r"(?:^| )by ([\w-]+(?:\.[\w-]+)*\.[a-z]{2,})(?![\w-])")  # "by mx.example.com"
_PRIVATE_HOST = lazy(r"\.(?:internal|local|localdomain|lan)$")
_FROM_OUTSIDE = lazy(r"^from .* with (?:microsoft |utf8|e)?smtp")  # not LMTP, IMAP or POP


class _Result(NamedTuple):
    """What one method found."""

    method: str
    outcome: str
    is_about_sender: bool  # the domain that it checked is that of the From header


def trust_of(mail: Mail, owner: Owner) -> Trust:
    """How far the address in a mail's From header can be believed."""
    sender = mail.envelope.sender.email
    for header in providers_checks(mail, owner):
        verdict = _verdict(list(_results(header, sender)))
        if verdict != Trust.UNCHECKED:
            return verdict
    if own_address(sender, owner) and _came_from_elsewhere(mail, owner):
        return Trust.FORGED
    return Trust.UNCHECKED


def _came_from_elsewhere(mail: Mail, owner: Owner) -> bool:
    """Whether another domain posted it. A list does that with its members' mail, and says so."""
    if "list-id" in mail.headers:
        return False
    sender = mail.envelope.sender.email
    for header in providers_checks(mail, owner):
        if any(result.outcome == "pass" for result in _results(header, sender)):
            return True
    return_path = mail.headers.get("return-path", "").strip("<> ").lower()
    if "@" not in return_path or own_address(return_path, owner):
        return False
    return organisation_of(return_path) != organisation_of(sender)


def providers_checks(mail: Mail, owner: Owner) -> list[str]:
    """The Authentication-Results that the owner's provider added, topmost first."""
    if "authentication-results" not in mail.headers:
        return []
    provider = _providers_domains(mail, owner)
    checks = []
    for name, value in mail.trace:
        text = _without_asides(value)
        if name == "received":
            receiver = _receiver(text)
            if receiver and receiver not in provider:
                break  # all below was there before the provider had the mail
        elif name == "authentication-results" and _checker(text) in provider:
            checks.append(text)
    return checks


def _providers_domains(mail: Mail, owner: Owner) -> set[str]:
    """The owner's domains, and those of the servers back to the one that took the mail in."""
    families = read_table(DOMAINS)["providers"]
    domains = set()
    for name, value in mail.trace:
        text = _without_asides(value)
        if name == "received" and _receiver(text):
            domains.add(_receiver(text))
            if _FROM_OUTSIDE.match(text):
                break
    if not domains:  # the route was not saved with the mail
        domains = {domain for family in families for domain in family}

    domains.update(map(organisation_of, owner.addresses))
    for family in families:
        if not domains.isdisjoint(family):
            domains.update(family)
    return domains


def _without_asides(value: str) -> str:
    once = _ASIDE.sub(" ", value[:_MAX_HEADER].lower())
    twice = _ASIDE.sub(" ", once)  # a comment may hold another
    return " ".join(twice.split())


def _receiver(received: str) -> str:
    """The domain of the server that wrote a Received header. Empty if it has no public name."""
    host = _RECEIVER.search(received)
    if host is None or _PRIVATE_HOST.search(host[1]):
        return ""
    return organisation_of(host[1])


def _checker(results: str) -> str:
    """The domain of the server that wrote an Authentication-Results header."""
    first_word, _, _ = results.replace(";", " ").partition(" ")
    if "=" in first_word:
        return _UNNAMED_CHECKER
    return organisation_of(first_word)


def _results(header: str, sender: str) -> Iterator[_Result]:
    for clause in header.split(";"):
        pairs = _PROPERTY.findall(clause)
        if not pairs or pairs[0][0] not in _CHECKED_DOMAIN:
            continue
        method, outcome = pairs[0]
        checked = [value for name, value in pairs if name in _CHECKED_DOMAIN[method]]
        is_about_sender = all(organisation_of(one) == organisation_of(sender) for one in checked)
        yield _Result(method, outcome, is_about_sender)


def _verdict(results: list[_Result]) -> Trust:
    """DMARC decides. Without it, one pass for the sender's domain outweighs any failure."""
    if any(result.method == "dmarc" and result.outcome in _FAILURES for result in results):
        return Trust.FORGED
    if any(result.outcome == "pass" and result.is_about_sender for result in results):
        return Trust.VERIFIED
    if any(result.outcome in _FAILURES for result in results):
        return Trust.FORGED
    return Trust.UNCHECKED
