"""Which mail is looked into for errands and receipts, and what its letter keeps of them."""

from dataclasses import replace

from hermes_proactive.model.acts import REQUESTS, Origin
from hermes_proactive.model.errands import Errand
from hermes_proactive.model.letters import Letter
from hermes_proactive.model.mail import Mail, Trust
from hermes_proactive.model.people import Address, Owner
from hermes_proactive.rules.addresses import organisation_of
from hermes_proactive.rules.errands.demands import Circular, cue
from hermes_proactive.rules.errands.notes import errands_in_note
from hermes_proactive.rules.errands.structured import Structured
from hermes_proactive.rules.reading import origin
from hermes_proactive.rules.reading.markup import shown_text
from hermes_proactive.rules.reading.quoting import own_text
from hermes_proactive.rules.reading.setting import Setting
from hermes_proactive.rules.reading.text import plain

_MAX_SUBJECT = 200
_MAX_NAME = 100
_GREETING = 120  # characters in which a letter says whom it is for
_NAME_START = 4  # letters
_AUTOMATED = (Origin.BULK, Origin.NOTIFICATION)


def needs_text(head: Mail, owner: Owner) -> bool:
    """Whether the headers alone make a mail worth downloading."""
    return origin.by_headers(head, owner) != Origin.BULK or may_hold_errand(head)


def may_hold_errand(bulk: Mail) -> bool:
    """Judged by its headers, so that a bulk mail gives the same from files, IMAP and Gmail."""
    subject = plain(bulk.envelope.subject[:_MAX_SUBJECT])
    if bulk.envelope.is_forged or cue("sale").search(subject) or origin.is_marked_advert(subject):
        return False
    return bool(cue("likely_subject").search(subject)) or _names_an_office(bulk.envelope.sender)


def with_errands(letter: Letter, mail: Mail, owner: Owner) -> Letter:
    """A mail's letter, with whatever the mail wants done by a date or says is done."""
    if mail.draft:
        return letter
    if mail.envelope.sender.email in owner.addresses:
        return _with_notes(letter, mail, owner)
    if letter.origin == Origin.PERSON:
        return _from_person(letter, mail, owner)
    if letter.origin in _AUTOMATED and needs_text(mail, owner):
        return _from_organisation(letter, mail, _circular(mail, _text(mail), owner))
    return letter


def _text(mail: Mail) -> str:
    return own_text(shown_text(mail.text, mail.html))


def _circular(mail: Mail, text: str, owner: Owner) -> Circular:
    setting = Setting.of_envelope(mail.envelope, owner)
    return Circular(mail.envelope.subject[:_MAX_SUBJECT], text, setting)


def _with_notes(letter: Letter, mail: Mail, owner: Owner) -> Letter:
    envelope = mail.envelope
    recipients = {person.email for person in (*envelope.to, *envelope.cc)}
    is_private = bool(recipients) and recipients <= owner.addresses and "bcc" not in mail.headers
    if letter.origin != Origin.PERSON or not is_private:
        return letter
    setting = Setting.of_envelope(envelope, owner)
    notes = errands_in_note(envelope.subject[:_MAX_SUBJECT], _text(mail), setting)
    return replace(letter, errands=notes)


def _from_person(letter: Letter, mail: Mail, owner: Owner) -> Letter:
    """Mail that no header marks as automated may still be an office's, or a letter to many."""
    if letter.is_forward or not _is_form_letter(letter, mail):
        return letter
    circular = _circular(mail, _text(mail), owner)
    found = _from_organisation(letter, mail, circular)
    if letter.is_reply:  # it continues a conversation, in which a request is a loop
        return replace(found, errands=())

    was_checked = mail.envelope.trust != Trust.UNCHECKED or circular.has("threat")
    if was_checked and (found.errands or circular.is_demand()):
        # Its "please pay" is no request from a person, even where it is never to be said.
        return replace(found, origin=Origin.NOTIFICATION, acts=(), meeting=None)
    asks = any(act.kind in REQUESTS for act in letter.acts)
    is_to_owner = any(person.email in owner.addresses for person in mail.envelope.to)
    if asks and is_to_owner:
        return replace(found, errands=())
    return found


def _is_form_letter(letter: Letter, mail: Mail) -> bool:
    sender = mail.envelope.sender
    if _greets_a_group(mail) or _is_named_like_its_domain(sender):
        return True
    if cue("office").search(plain(sender.name[:_MAX_NAME])):
        return True
    mailbox, _, domain = sender.email.partition("@")
    is_office = _names_an_office(sender) or cue("front_desk").fullmatch(mailbox) is not None
    # Somebody who signs with a name of their own is a person, whichever desk they write from.
    is_firms_name = any(word in domain for word in plain(sender.name[:_MAX_NAME]).split())
    return is_office and (is_firms_name or not letter.is_signed)


def _names_an_office(sender: Address) -> bool:
    mailbox, _, _ = sender.email.partition("@")
    names = plain(f"{mailbox[:_MAX_NAME]} {sender.name[:_MAX_NAME]}")
    return cue("office").search(names) is not None


def _is_named_like_its_domain(sender: Address) -> bool:
    """As "Larch Air <hi@larch.example>" is, but not "Tom Becker <tom@tombecker.example>"."""
    start = plain(sender.name[:_MAX_NAME]).replace(" ", "")[:_NAME_START]
    is_given_name = sender.email.startswith(start[:-1])
    return organisation_of(sender.email).startswith(start) and not is_given_name


def _greets_a_group(mail: Mail) -> bool:
    opening = (mail.text.strip() or _text(mail))[:_GREETING]
    return cue("group_greeting").search(plain(opening)) is not None


def _from_organisation(letter: Letter, mail: Mail, circular: Circular) -> Letter:
    if mail.envelope.is_forged:
        return letter
    structured = Structured(mail.html, circular.setting)
    errand = _errand(structured, circular)
    letter = replace(letter, receipt=structured.receipt() or circular.receipt())
    if errand is None:
        return letter
    return replace(letter, errands=(errand,))


def _errand(structured: Structured, circular: Circular) -> Errand | None:
    """The data is more exact than the words, but may leave out that a bill is collected."""
    if circular.has("scam"):
        return None
    errand = structured.errand()
    if errand and not circular.takes_care_of_itself(errand.matter):
        return errand
    if structured.needs_no_payment:
        return None
    return circular.errand()
