"""Reduces one mail to a Letter."""

import re
from dataclasses import replace
from datetime import datetime

from hermes_proactive.model.letters import Act, Analysis, Confirmation, Letter
from hermes_proactive.model.mail import Envelope, Mail
from hermes_proactive.model.people import Owner
from hermes_proactive.rules.reading import acts, origin, requests
from hermes_proactive.rules.reading.dates import Setting, find_due
from hermes_proactive.rules.reading.deadlines import Dates
from hermes_proactive.rules.reading.markup import visible_text
from hermes_proactive.rules.reading.quoting import own_text
from hermes_proactive.rules.reading.sentences import Sentence, split
from hermes_proactive.rules.reading.text import lazy, plain

_RETURNED_ID = lazy(r"(?im)^[> \t]{0,8}message-id:\s{0,20}(<[^<>\s]{1,300}>)")
_PICTURE = lazy(r"(?i)(?:image|logo|outlook-|icon)[\w-]*\.(?:png|jpe?g|gif)$|.*\.(?:vcf|p7s|asc)$")
_HTML = lazy(r"(?i)\s*<(?:!doctype html|html|body|div|p)[\s>]")
_GROUP = lazy(
    r"@lists?\.|groups\.|^(?:all|staff|everyone|discuss)@|-(?:list|dev|users|team|all|wg|ig)@"
)
_TIME_OF_DAY = lazy(r"\d|noon|midi|点|시")


def read(mail: Mail, owner: Owner) -> Letter:
    """What is worth keeping of a mail. It does not depend on which addresses are the owner's."""
    envelope, source = mail.envelope, origin.by_headers(mail, owner)
    if source == "bounce":
        returned = (*mail.enclosed_ids, *_RETURNED_ID.findall(mail.text[:100_000])[:1])
        envelope = replace(envelope, parents=tuple(dict.fromkeys((*envelope.parents, *returned))))
    if source or mail.draft:
        return Letter(envelope, source or "person", mail.draft)
    own = own_text(mail.text if mail.text.strip() or not mail.html else visible_text(mail.html))
    if source := origin.by_text(mail, own):
        return Letter(envelope, source)
    setting = Setting.of_mail(envelope.sent_at, owner)
    reply = (
        bool(envelope.parents) or origin.bare_subject(envelope.subject) != envelope.subject.strip()
    )
    sentences = split(own, owner.language, envelope.sender.name)
    titled = not reply and (
        not sentences or re.search("(?i)birthday|anniv|생[일신]|生日", envelope.subject)
    )
    title = split(envelope.subject[:200], owner.language) if titled else []
    sentences = sentences or title  # the subject may be the whole message
    dated = [Dates(sentence, setting) for sentence in sentences]
    attached = any(not _PICTURE.match(name[:200]) for name in mail.attachments)
    found = acts.find(dated, attached=attached, reply=reply)
    return Letter(
        envelope,
        birthday_wish=_birthday_wish(title + sentences[:4]),
        meeting=_meeting(dated[:8]),
        acts=found if reply else _with_subject_deadline(found, envelope.subject, setting),
        says=reply and acts.says_something(sentences, _names(envelope)),
        encloses=attached or any(sentence.has_link for sentence in sentences[:4]),
        length=sum(not sentence.raw.endswith((",", "，", "：")) for sentence in sentences),
        to_list="list-id" in mail.headers
        or any(_GROUP.search(one.email[:200]) for one in envelope.to[:3]),
    )


def analyze(text: str, sent_at: datetime, owner: Owner) -> Analysis:
    """Read a text that has no headers. A request here is any request or proposal, whomever it is for."""
    own = own_text(visible_text(text) if _HTML.match(text) else text)
    sentences, setting = split(own, owner.language), Setting.of_mail(sent_at, owner)
    found = acts.find(
        [Dates(sentence, setting) for sentence in sentences], attached=False, reply=False
    )
    return Analysis(
        own,
        request=any(map(requests.is_request, sentences)),
        promise=any(act.kind in ("promise", "intent") for act in found),
        due=next((act.due for act in found if act.due), None) or find_due(own, sent_at, owner),
    )


def _names(envelope: Envelope) -> set[str]:
    names = " ".join(person.name[:80] for person in (envelope.sender, *envelope.to[:5]))
    return {
        *re.findall(r"\w+", plain(names)),
        plain(envelope.sender.name[:1]),
        "mr",
        "ms",
        "mrs",
        "x",
    }


def _with_subject_deadline(
    found: tuple[Act, ...], subject: str, setting: Setting
) -> tuple[Act, ...]:
    if any(act.due for act in found) or not any(act.kind in acts.ASKS for act in found):
        return found
    due = next(
        (one.due for line in split(subject[:200]) for one in Dates(line, setting).marked), None
    )
    return tuple(replace(act, due=due) if act.kind in acts.ASKS else act for act in found)


def _birthday_wish(sentences: list[Sentence]) -> str:
    wishes = [one for one in sentences if one.has("birthday")]
    if (
        not wishes
        or any(one.has("off_day") for one in sentences)
        or any(one.has("not_a_wish") for one in wishes)
    ):
        return ""
    return wishes[-1].quote()


def _meeting(sentences: list[Dates]) -> Confirmation | None:
    for dates in sentences:
        one = dates.sentence
        if not (_TIME_OF_DAY.search(one.text) and one.has("confirm")) or one.is_question:
            continue
        times = [
            found.due.at
            for found in dates.all
            if found.due and not (found.dayless or found.deadline)
        ]
        if len(times) == 1 and times[0] and not any(map(one.has, ("tentative", "negation", "ask"))):
            return Confirmation(times[0], one.quote())
    return None
