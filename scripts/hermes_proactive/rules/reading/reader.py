"""Reduces one mail to a Letter: its headers, and the few sentences that do something."""

from dataclasses import replace
from datetime import datetime

from hermes_proactive.model.acts import ActKind, Origin
from hermes_proactive.model.due import Due
from hermes_proactive.model.letters import Act, Analysis, Letter
from hermes_proactive.model.mail import Envelope, Mail
from hermes_proactive.model.people import Owner
from hermes_proactive.rules.reading import acts, occasions, origin, requests
from hermes_proactive.rules.reading.dates import find_due
from hermes_proactive.rules.reading.deadlines import Dates
from hermes_proactive.rules.reading.markup import visible_text
from hermes_proactive.rules.reading.patterns import lazy, word_list
from hermes_proactive.rules.reading.quoting import own_text
from hermes_proactive.rules.reading.sentences import Sentence, split
from hermes_proactive.rules.reading.setting import Setting
from hermes_proactive.rules.reading.text import plain

_MAX_BOUNCE = 100_000  # characters in which the returned mail's id is looked for
_MAX_SUBJECT = 200
_MAX_FILE_NAME = 200
_MAX_NAME = 80
_MAX_GREETED = 5  # recipients whose names may be in a greeting
_OPENING = 4  # sentences in which a wish or a link is the point of the mail
_MEETING_SENTENCES = 8
_GREETING_ENDS = (",", "，", "：")

# The header line of the mail that a bounce returns: "> Message-ID: <1@example.com>".
_RETURNED_ID = lazy(r"(?im)^[> \t]{0,8}message-id:\s{0,20}(<[^<>\s]{1,300}>)")
# Attachments that come with a signature: "image001.png", "tom.vcf".
_SIGNATURE_FILE = lazy(
    r"(?i){signature_picture}[\w-]*\.(?:png|jpe?g|gif)$|.*\.(?:vcf|p7s|asc)$", "mail_origin"
)
_HTML = lazy(r"(?i)\s*<(?:!doctype html|html|body|div|p)[\s>]")
_WORD = lazy(r"\w+")


def read(mail: Mail, owner: Owner) -> Letter:
    """What is worth keeping of a mail. Only a person's sent mail keeps any of its words."""
    shown = origin.by_headers(mail, owner)
    if shown == Origin.BOUNCE:
        return Letter(envelope=_in_returned_thread(mail), origin=shown, draft=mail.draft)
    if shown or mail.draft:
        return Letter(envelope=mail.envelope, origin=shown or Origin.PERSON, draft=mail.draft)

    own = own_text(_body(mail))
    shown = origin.by_text(mail, own)
    if shown:
        return Letter(envelope=mail.envelope, origin=shown)
    return _read_personal(mail, own, owner)


def analyze(text: str, sent_at: datetime, owner: Owner) -> Analysis:
    """Read a text that has no headers. Any request or proposal counts, whomever it is for."""
    if _HTML.match(text):
        text = visible_text(text)
    own = own_text(text)
    sentences = split(own, owner.language)
    setting = Setting.of_mail(sent_at, owner)
    dated = [Dates(sentence, setting) for sentence in sentences]
    found = acts.find(dated, attached=False, reply=False)
    return Analysis(
        own_text=own,
        request=any(map(requests.is_request, sentences)),
        promise=any(act.kind in (ActKind.PROMISE, ActKind.INTENT) for act in found),
        due=_first_due(found) or find_due(own, sent_at, owner),
    )


def _in_returned_thread(bounce: Mail) -> Envelope:
    """A bounce's envelope, with the mail that it returns among its parents."""
    parents = [*bounce.envelope.parents, *bounce.enclosed_ids]
    quoted_id = _RETURNED_ID.search(bounce.text[:_MAX_BOUNCE])
    if quoted_id:
        parents.append(quoted_id[1])
    return replace(bounce.envelope, parents=tuple(dict.fromkeys(parents)))


def _body(mail: Mail) -> str:
    if mail.html and not mail.text.strip():
        return visible_text(mail.html)
    return mail.text


def _read_personal(mail: Mail, own: str, owner: Owner) -> Letter:
    """Read the words of a mail that a person wrote."""
    envelope = mail.envelope
    is_reply = _is_reply(envelope)
    sentences = split(own, owner.language, envelope.sender.name)

    # The subject may be the whole message, or hold its birthday wish.
    subject_sentences = []
    if not is_reply and (not sentences or occasions.mentions_birthday(envelope.subject)):
        subject_sentences = split(envelope.subject[:_MAX_SUBJECT], owner.language)
    sentences = sentences or subject_sentences

    setting = Setting.of_mail(envelope.sent_at, owner)
    dated = [Dates(sentence, setting) for sentence in sentences]
    has_file = _has_real_attachment(mail)
    found = acts.find(dated, attached=has_file, reply=is_reply)
    if not is_reply:
        found = _with_subject_deadline(found, envelope.subject, setting)

    opening = sentences[:_OPENING]
    return Letter(
        envelope=envelope,
        birthday_wish=occasions.birthday_wish(subject_sentences + opening),
        meeting=occasions.agreed_meeting(dated[:_MEETING_SENTENCES]),
        acts=found,
        says=is_reply and acts.says_something(sentences, _name_words(envelope)),
        encloses=has_file or any(sentence.has_link for sentence in opening),
        length=_length_without_greetings(sentences),
        to_list=origin.went_to_list(mail),
    )


def _is_reply(envelope: Envelope) -> bool:
    if envelope.parents:
        return True
    return origin.bare_subject(envelope.subject) != envelope.subject.strip()


def _has_real_attachment(mail: Mail) -> bool:
    return any(not _SIGNATURE_FILE.match(name[:_MAX_FILE_NAME]) for name in mail.attachments)


def _length_without_greetings(sentences: list[Sentence]) -> int:
    return sum(not sentence.raw.endswith(_GREETING_ENDS) for sentence in sentences)


def _name_words(envelope: Envelope) -> set[str]:
    """The words with which a mail may greet and sign, and so still say nothing."""
    words = set(word_list("mail_names", "beside_a_name"))
    words.add(plain(envelope.sender.name[:1]))  # people sign with their initial
    for person in (envelope.sender, *envelope.to[:_MAX_GREETED]):
        words.update(_WORD.findall(plain(person.name[:_MAX_NAME])))
    return words


def _first_due(found: tuple[Act, ...]) -> Due | None:
    for act in found:
        if act.due:
            return act.due
    return None


def _with_subject_deadline(
    found: tuple[Act, ...], subject: str, setting: Setting
) -> tuple[Act, ...]:
    """Give a mail's requests the deadline in its subject, if its text has none."""
    has_request = any(act.kind in acts.ASKS for act in found)
    if not has_request or _first_due(found):
        return found
    due = _deadline_in_subject(subject, setting)
    completed = []
    for act in found:
        if act.kind in acts.ASKS:
            completed.append(replace(act, due=due))
        else:
            completed.append(act)
    return tuple(completed)


def _deadline_in_subject(subject: str, setting: Setting) -> Due | None:
    for sentence in split(subject[:_MAX_SUBJECT]):
        marked = Dates(sentence, setting).marked
        if marked:
            return marked[0].due
    return None
