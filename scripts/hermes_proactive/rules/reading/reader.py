"""Reduces one mail to a Letter: its headers, and the few sentences that do something."""

from dataclasses import replace
from datetime import date, datetime

from hermes_proactive.model.acts import REQUESTS, ActKind, Origin
from hermes_proactive.model.due import Due
from hermes_proactive.model.letters import READER_VERSION, Act, Analysis, Letter
from hermes_proactive.model.mail import Envelope, Mail
from hermes_proactive.model.people import Owner
from hermes_proactive.rules.reading import (
    acts,
    forwards,
    occasions,
    origin,
    requests,
    responses,
    topics,
)
from hermes_proactive.rules.reading.dates import find_due
from hermes_proactive.rules.reading.deadlines import Dates
from hermes_proactive.rules.reading.markup import shown_text, visible_text
from hermes_proactive.rules.reading.patterns import lazy, word_list
from hermes_proactive.rules.reading.phrasing import tone_of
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
_MAX_FILES = 6
_SIGNATURE = 400  # characters at the end of a text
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
    letter = replace(_read(mail, owner), reader_version=READER_VERSION)
    if letter.origin == Origin.AUTO_REPLY:
        return replace(letter, away_until=_away_until(mail, owner))
    return letter


def _read(mail: Mail, owner: Owner) -> Letter:
    shown = origin.by_headers(mail, owner)
    if shown == Origin.BOUNCE:
        return Letter(envelope=_in_returned_thread(mail), origin=shown, draft=mail.draft)
    if shown or mail.draft:
        return Letter(envelope=mail.envelope, origin=shown or Origin.PERSON, draft=mail.draft)

    body = _body(mail)
    own = own_text(body)
    shown = origin.by_text(mail, own)
    if shown:
        return Letter(envelope=mail.envelope, origin=shown)
    return _read_personal(mail, own, body[len(own) :], owner)


def analyze(text: str, sent_at: datetime, owner: Owner) -> Analysis:
    """Read a text that has no headers. Any request or proposal counts, whomever it is for."""
    if _HTML.match(text):
        text = visible_text(text)
    own = own_text(text)
    sentences = split(own, owner.language)
    setting = Setting.of_mail(sent_at, owner)
    dated = [Dates(sentence, setting) for sentence in sentences]
    found = acts.find(dated, attached=False, is_reply=False)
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
    return shown_text(mail.text, mail.html)


def _away_until(mail: Mail, owner: Owner) -> date | None:
    sentences = split(own_text(_body(mail)), owner.language)[:_MEETING_SENTENCES]
    setting = Setting.of_envelope(mail.envelope, owner)
    return occasions.last_day_away([Dates(sentence, setting) for sentence in sentences])


def _read_personal(mail: Mail, own: str, history: str, owner: Owner) -> Letter:
    """Read the words of a mail that a person wrote. `history` is what follows their own."""
    envelope = mail.envelope
    is_reply = _is_reply(envelope)
    is_forward = forwards.is_forward(envelope.subject)
    sentences = split(own, owner.language, envelope.sender.name)

    # The subject may be the whole message, or hold its birthday wish.
    subject_sentences = []
    is_bare = all(sentence.has("thanks") or " " not in sentence.raw for sentence in sentences)
    if not is_reply and (is_bare or occasions.mentions_birthday(envelope.subject)):
        subject_sentences = split(envelope.subject[:_MAX_SUBJECT], owner.language)
    opening = subject_sentences + sentences[:_OPENING]
    if is_bare:
        sentences = subject_sentences + sentences

    setting = Setting.of_envelope(envelope, owner)
    dated = [Dates(sentence, setting) for sentence in sentences]
    files = _real_attachments(mail)
    found = _acts(dated, envelope, setting, has_file=bool(files))
    if is_forward:
        found = forwards.with_forwarded_deadline(found, sentences, history, setting)
    names = _name_words(envelope)
    return Letter(
        envelope=envelope,
        birthday_wish=occasions.birthday_wish(opening),
        meeting=occasions.agreed_meeting(dated[:_MEETING_SENTENCES]),
        arranging=occasions.arranging(dated[:_MEETING_SENTENCES]),
        acts=tuple(found),
        says=responses.says_something(sentences, names),
        encloses=bool(files) or any(sentence.has_link for sentence in sentences[:_OPENING]),
        length=_length_without_greetings(sentences),
        to_list=origin.went_to_list(mail),
        is_reply=is_reply and not is_forward,
        is_forward=is_forward,
        is_signed=_is_signed(own, envelope),
        files=files,
        fingerprint=topics.fingerprint(" ".join(one.text for one in sentences), files, names),
        tone=tone_of(f"{envelope.subject} {own}"),
        first_day=_first_day(dated[:_OPENING]),
    )


def _acts(dated: list[Dates], envelope: Envelope, setting: Setting, *, has_file: bool) -> list[Act]:
    """What a mail asks and promises, and then what it says of earlier business."""
    answers = responses.responses(dated)
    attached = has_file or any(act.kind == ActKind.DELIVER for act in answers)
    is_reply = _is_reply(envelope)
    found = acts.find(dated, attached=attached, is_reply=is_reply)
    if not is_reply:
        found = _with_subject_deadline(found, envelope.subject, setting)
        answers = [act for act in answers if act.kind in responses.IN_ANY_MAIL]
    return found + answers


def _is_signed(own: str, envelope: Envelope) -> bool:
    """Whether the text ends with a word of the sender's name, as a person's mail does."""
    name = _WORD.findall(plain(envelope.sender.name[:_MAX_NAME]))
    ending = _WORD.findall(plain(own[-_SIGNATURE:]))
    return any(len(word) > 1 and word in ending for word in name)


def _first_day(dated: list[Dates]) -> date | None:
    days = [mention.due.day for dates in dated for mention in dates.all if mention.due]
    return min(days, default=None)


def _is_reply(envelope: Envelope) -> bool:
    if envelope.parents:
        return True
    return origin.bare_subject(envelope.subject) != envelope.subject.strip()


def _real_attachments(mail: Mail) -> tuple[str, ...]:
    names = [name[:_MAX_FILE_NAME] for name in mail.attachments]
    return tuple(name for name in names if not _SIGNATURE_FILE.match(name))[:_MAX_FILES]


def _length_without_greetings(sentences: list[Sentence]) -> int:
    return sum(not sentence.raw.endswith(_GREETING_ENDS) for sentence in sentences)


def _name_words(envelope: Envelope) -> set[str]:
    """The words with which a mail may greet and sign, and so still say nothing."""
    words = set(word_list("mail_names", "beside_a_name"))
    words.add(plain(envelope.sender.name[:1]))  # people sign with their initial
    for person in (envelope.sender, *envelope.to[:_MAX_GREETED]):
        words.update(_WORD.findall(plain(person.name[:_MAX_NAME])))
    return words


def _first_due(found: list[Act]) -> Due | None:
    return next((act.due for act in found if act.due), None)


def _with_subject_deadline(found: list[Act], subject: str, setting: Setting) -> list[Act]:
    """Give a mail's requests the deadline in its subject, if its text has none."""
    has_request = any(act.kind in REQUESTS for act in found)
    if not has_request or _first_due(found):
        return found
    due = _deadline_in_subject(subject, setting)
    completed = []
    for act in found:
        if act.kind in REQUESTS:
            act = replace(act, due=due)
        completed.append(act)
    return completed


def _deadline_in_subject(subject: str, setting: Setting) -> Due | None:
    for sentence in split(subject[:_MAX_SUBJECT]):
        marked = Dates(sentence, setting).marked
        if marked:
            return marked[0].due
    return None
