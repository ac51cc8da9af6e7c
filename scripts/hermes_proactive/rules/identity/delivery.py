"""Further addresses of the owner, as a mail's delivery and the Sent folder show them."""

from email.utils import parseaddr

from hermes_proactive.model.mail import Filed, Mail
from hermes_proactive.model.people import Owner
from hermes_proactive.rules.addresses import mailbox_of, own_address, without_tag
from hermes_proactive.rules.reading.origin import went_to_list
from hermes_proactive.rules.reading.patterns import lazy

_MAX_HEADER = 1000
# Each names an address through which the mail passed on its way to this mailbox.
_ROUTE_HEADERS = (
    "x-original-to",
    "envelope-to",
    "x-envelope-to",
    "x-delivered-to",
    "x-forwarded-for",
    "x-simplelogin-envelope-to",
    "x-anonaddy-original-to",
    "duck-original-to",
    "x-icloud-hme",
)
_ADDRESS = lazy(r"(?<![\w.+'-])[\w.+'-]+@[\w.-]+")


def aliases_among_recipients(mail: Mail, owner: Owner) -> set[str]:
    """The recipients that stand for the owner, in a mail that names none of their addresses."""
    envelope = mail.envelope
    recipients = [person.email for person in (*envelope.to, *envelope.cc)]
    if mail.filed == Filed.SENT or own_address(envelope.sender.email, owner):
        return set()
    if any(own_address(email, owner) for email in recipients) or went_to_list(mail):
        return set()

    route = _route(mail)
    aliases = {email for email in recipients if mailbox_of(email) in route}
    # A forwarder may leave no trace, but noor@old.example arrives at noor@new.example.
    if len(recipients) == 1 and _name_of(recipients[0]) in map(_name_of, route):
        aliases.update(recipients)
    return aliases


def _route(mail: Mail) -> set[str]:
    """The mailboxes through which a mail was delivered."""
    values = [value for name, value in mail.trace if name == "delivered-to"]
    values += [mail.headers.get(name, "") for name in _ROUTE_HEADERS]
    found = [email for value in values for email in _ADDRESS.findall(value[:_MAX_HEADER].lower())]
    return set(map(mailbox_of, found))


def _name_of(email: str) -> str:
    return mailbox_of(email).partition("@")[0]


def lasting_alias(mail: Mail, owner: Owner) -> str | None:
    """An address that this mail proves to be the owner's in all other mail too."""
    alias = _last_delivered_to(mail, owner)
    if mail.filed == Filed.SENT:
        alias = _sender_in_sent(mail, owner)
    if alias is None or own_address(alias, owner):
        return None
    return without_tag(alias)


def _sender_in_sent(mail: Mail, owner: Owner) -> str | None:
    """Not that of mail which was moved there, redirected, or sent on somebody's behalf."""
    envelope = mail.envelope
    sender = envelope.sender.email
    _, agent = parseaddr(mail.headers.get("sender", sender)[:_MAX_HEADER].lower())
    was_received = any(name in mail.headers for name in ("delivered-to", "list-id", "resent-from"))
    is_to_owner = any(own_address(one.email, owner) for one in (*envelope.to, *envelope.cc))
    if "@" not in sender or agent != sender or was_received or is_to_owner:
        return None
    return sender


def _last_delivered_to(mail: Mail, owner: Owner) -> str | None:
    """The mailbox's own address. Only above the whole route can no sender have written it."""
    if not mail.trace or mail.trace[0][0] != "delivered-to":
        return None
    mailbox = mailbox_of(mail.trace[0][1].strip("<> ").lower())
    aliases = aliases_among_recipients(mail, owner)
    return min((email for email in aliases if mailbox_of(email) == mailbox), default=None)
