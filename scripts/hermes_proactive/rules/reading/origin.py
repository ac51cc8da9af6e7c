"""Tells a person's mail from bounces, auto-replies, invitations, notifications and bulk mail."""

from functools import lru_cache

from hermes_proactive.model.acts import Origin
from hermes_proactive.model.mail import Filed, Mail
from hermes_proactive.model.people import Owner
from hermes_proactive.rules.reading.languages import Language, detect
from hermes_proactive.rules.reading.patterns import lazy
from hermes_proactive.rules.reading.text import for_cues, plain

_WORDS = "mail_origin"
_MAX_SUBJECT = 1000
_SUBJECT_SAMPLE = 300
_MAILBOX_SAMPLE = 100
_ADDRESS_SAMPLE = 200
_RECIPIENT_SAMPLE = 3
# Small print stands at either end of a text, so only these many characters are read.
_TEXT_START = 300
_TEXT_END = 400
_MAX_AWAY_REPLY = 599
_AWAY_OPENING = 160  # an out-of-office reply says so within these characters
_HISTORY_SAMPLE = 2000
_PITCH_SIGNS = 2

_PREFIX = r"{reply_prefix}\s?(?:\[\d+\]|\(\d+\))?\s?[:：]"  # "Re:", "Fwd[2]:"
_TAG = r"\[{subject_tag}\]:?"  # "[EXTERNAL]"
_PREFIXES = lazy(rf"(?i)(?:\s*(?:{_PREFIX}|{_TAG}))+", _WORDS)
_LIST_TAG = lazy(r"\s*\[[^\]]{1,40}\]")  # "[announce]"

# In the sender's address, before the at sign.
_DAEMON = lazy("{daemon}", _WORDS)  # "mailer-daemon"
_ROBOT = lazy("{no_reply}|^{robot}(?:[-+_.]|$)", _WORDS)  # "no-reply", "alerts-eu"
_PUBLISHER = lazy("{publisher}(?:[-+_.]|$)", _WORDS)  # "newsletter"
_LIST_ADDRESS = lazy("{list_address}", _WORDS)  # "all@example.com"

# In the subject.
_FAILED = lazy(r"\W*{failed}", _WORDS)  # "returned mail"
_SURELY_FAILED = lazy("{surely_failed}", _WORDS)  # "undeliverable:"
_NOT_FAILED = lazy("{not_failed}", _WORDS)  # "delivery delayed"
_AUTO_REPLY = lazy(r"\W*(?:{auto_reply}|{absent}{absent_suffix}? ?:)", _WORDS)  # "out of office:"
_CALENDAR = lazy("{invitation} ?:.*@|{invitation_reply} ?:", _WORDS)  # "accepted: review"
_RECEIPT = lazy("{receipt}", _WORDS)  # "order confirmation"
_ADVERT = lazy(r"\s*[(\[【<]{advert}[)\]】>]", _WORDS)  # "[ad]"

_REACTION = lazy(
    r"[^\n]{0,80}\s{0,8}[^\n]{0,80}{reaction}", _WORDS
)  # "Tom reacted to your message"
_REACTION_WORDS = lazy("{reaction}", _WORDS)
_GMAIL_REACTION = "text/vnd.google.email-reaction+json"

_CAMPAIGN_HEADERS = (
    "x-campaign",
    "x-campaignid",
    "x-campaign-id",
    "x-mc-user",
    "x-mailchimp-id",
    "x-csa-complaints",
)
_AUTO_REPLY_HEADERS = ("x-autoreply", "x-autorespond", "x-autoresponder", "x-vacation")


@lru_cache(maxsize=1024)  # threading asks several times about each mail
def bare_subject(subject: str) -> str:
    """A subject without "Re:", "Fwd:" and the like. A list's tag before them stays."""
    subject = " ".join(subject[:_MAX_SUBJECT].split())
    prefixes = _PREFIXES.match(subject)
    tag = _LIST_TAG.match(subject)
    if tag and not prefixes:
        prefixes = _PREFIXES.match(subject, tag.end())
    if not prefixes:
        return subject
    before = subject[: prefixes.start()]
    after = subject[prefixes.end() :].strip()
    return f"{before} {after}".strip()


def is_discussion_list(mail: Mail) -> bool:
    """Whether a mail came through a list that its readers can post to."""
    accepts_posts = not mail.headers.get("list-post", "no").lower().startswith("no")
    return accepts_posts or "x-mailman-version" in mail.headers


def went_to_list(mail: Mail) -> bool:
    """Whether a mail was written to a list or a group address, rather than to people."""
    if "list-id" in mail.headers:
        return True
    recipients = mail.envelope.to[:_RECIPIENT_SAMPLE]
    return any(_LIST_ADDRESS.search(one.email[:_ADDRESS_SAMPLE]) for one in recipients)


def by_headers(mail: Mail, owner: Owner) -> Origin | None:
    """The origin that the headers show. None if a person may have written it."""
    subject = plain(mail.envelope.subject[:_SUBJECT_SAMPLE])
    mailbox = mail.envelope.sender.email.partition("@")[0][:_MAILBOX_SAMPLE]

    if _is_delivery_report(mail, mailbox, subject):
        if _NOT_FAILED.search(subject):
            return Origin.NOTIFICATION
        return Origin.BOUNCE
    if _is_auto_reply(mail, subject):
        return Origin.AUTO_REPLY
    if "text/calendar" in mail.content_types or _CALENDAR.match(subject):
        return Origin.CALENDAR
    if mail.filed == Filed.BULK:
        return Origin.BULK
    if _is_automatic(mail, mailbox) or _is_marked_reaction(mail):
        return Origin.NOTIFICATION
    if _has_no_return_path(mail):
        return Origin.AUTO_REPLY
    if _has_bulk_headers(mail, owner) or is_marked_advert(subject) or _PUBLISHER.match(mailbox):
        return Origin.BULK
    if not mail.envelope.parents and _RECEIPT.match(subject):
        return Origin.NOTIFICATION
    return None


def is_marked_advert(plain_subject: str) -> bool:
    return _ADVERT.match(plain_subject) is not None


def _is_marked_reaction(mail: Mail) -> bool:
    """Whether it is a thumbs-up or the like, as Gmail or RFC 9078 marks one."""
    is_by_standard = mail.headers.get("content-disposition", "").lower().startswith("reaction")
    return is_by_standard or _GMAIL_REACTION in mail.content_types


def _precedence(mail: Mail) -> str:
    older_form = mail.headers.get("x-precedence", "")
    return mail.headers.get("precedence", older_form).lower()


def _auto_submitted(mail: Mail) -> str:
    return mail.headers.get("auto-submitted", "no").lower()


def _has_no_return_path(mail: Mail) -> bool:
    return mail.headers.get("return-path", "").strip() == "<>"


def _is_report(mail: Mail) -> bool:
    return mail.content_types[:1] == ("multipart/report",)


def _is_delivery_report(mail: Mail, mailbox: str, subject: str) -> bool:
    """Whether a mail server wrote it, about an earlier mail's delivery."""
    has_status = "message/delivery-status" in mail.content_types
    if has_status and _is_report(mail):
        return True
    if "x-failed-recipients" in mail.headers or _DAEMON.search(mailbox):
        return True

    sender = mail.envelope.sender
    is_unanswerable = "@" not in sender.email or _has_no_return_path(mail)
    sender_as_written = f"{sender.name} {mail.headers.get('from', '')}"
    if is_unanswerable and _DAEMON.search(sender_as_written[:_ADDRESS_SAMPLE].lower()):
        return True

    # Otherwise it takes two signs, or a subject that only a server writes.
    from_robot = is_unanswerable or _ROBOT.search(mailbox) is not None
    returns_mail = has_status or "message/rfc822" in mail.content_types
    if _FAILED.match(subject):
        return from_robot or returns_mail or _SURELY_FAILED.search(subject) is not None
    return from_robot and returns_mail


def _is_auto_reply(mail: Mail, subject: str) -> bool:
    return (
        _auto_submitted(mail).startswith("auto-replied")
        or _precedence(mail) == "auto_reply"
        or any(name in mail.headers for name in _AUTO_REPLY_HEADERS)
        or mail.headers.get("x-apple-action") == "VACATION"
        or _AUTO_REPLY.match(subject) is not None
    )


def _is_automatic(mail: Mail, mailbox: str) -> bool:
    says_so = not _auto_submitted(mail).startswith("no")
    return says_so or _is_report(mail) or _ROBOT.search(mailbox) is not None


def _has_bulk_headers(mail: Mail, owner: Owner) -> bool:
    headers = mail.headers
    if is_discussion_list(mail):
        return False
    if _precedence(mail) in ("bulk", "junk"):
        return True
    if any(name in headers for name in _CAMPAIGN_HEADERS):
        return True
    if "list-unsubscribe" not in headers:
        return False
    if "list-id" not in headers:
        return True
    # A work list is addressed by its own name and has replies. A newsletter goes to each reader.
    to_owner = any(address.email in owner.addresses for address in mail.envelope.to)
    return to_owner and not mail.envelope.parents


def by_text(mail: Mail, own: str) -> Origin | None:
    """The origin that the sender's own text shows. None if it reads like a person's."""
    sample = own
    if len(own) >= _TEXT_START + _TEXT_END:
        sample = f"{own[:_TEXT_START]}\n{own[-_TEXT_END:]}"
    cues = detect(plain(sample))
    text = for_cues(sample)

    if len(own) <= _MAX_AWAY_REPLY and _says_away(text, cues):
        return Origin.AUTO_REPLY
    if _reports_a_reaction(plain(sample).lstrip()):
        return Origin.NOTIFICATION
    if is_discussion_list(mail) or "list-id" in mail.headers:
        return None  # the list's own footer says how to unsubscribe
    if cues["automatic"].search(text):
        return Origin.NOTIFICATION

    if mail.envelope.parents:  # a reply is bulk only if it follows up the sender's own pitch
        history = mail.text[len(own) :][:_HISTORY_SAMPLE]
        quotes_only_sender = history.count("@") == 1 and mail.envelope.sender.email in history
        if not quotes_only_sender:
            return None
        text = for_cues(history)
    if _sells(text, cues):
        return Origin.BULK
    return None


def _reports_a_reaction(text: str) -> bool:
    """The words are looked for first, since it is slow to try every length of a name."""
    return bool(_REACTION_WORDS.search(text) and _REACTION.match(text))


def _says_away(text: str, cues: Language) -> bool:
    return bool(cues["away"].search(text[:_AWAY_OPENING]) and cues["away_detail"].search(text))


def _sells(text: str, cues: Language) -> bool:
    if cues["bulk"].search(text):
        return True
    return len(cues["pitch"].findall(text)) >= _PITCH_SIGNS
