"""The first stage: how much a sentence reads like a request or a promise."""

import re
from collections import Counter
from pathlib import Path

from hermes_proactive.model.acts import Origin
from hermes_proactive.rules.reading import acts, origin, phrasing
from hermes_proactive.rules.reading.deadlines import Dates
from hermes_proactive.rules.reading.phrasing import Purpose
from hermes_proactive.rules.reading.quoting import own_text
from hermes_proactive.rules.reading.sentences import split
from hermes_proactive.rules.reading.setting import Setting
from tests.training.loops.regression import Sample, fit

INVENTED_THREADS = Path(__file__).parents[3] / "data" / "threads"
FEWEST_MAILBOXES = 5  # that must use a word or a pair of words
MOST_RECIPIENTS = 3  # with more, a request that is no loop may be somebody else's
STRENGTH = 0.3
LOWER_CASE_WORD = re.compile(r"(?<![\w@./-])(?:[a-z]+|I)(?:'[a-z]+)?(?![\w@]|\.\w)")


def samples_of(mailbox):
    """For each purpose, the labelled sentences of a mailbox and those that surely open nothing."""
    samples = {purpose: [] for purpose in Purpose}
    for mail in mailbox.mails():
        envelope = mail.envelope
        own = own_text(mail.text)
        shown = origin.by_headers(mail, mailbox.owner) or origin.by_text(mail, own)
        if shown not in (None, Origin.PERSON):
            continue
        setting = Setting.of_mail(envelope.sent_at, mailbox.owner)
        dated = [Dates(one, setting) for one in split(own, sender=envelope.sender.name)]
        rows = [
            phrasing.features_of(dates.sentence, acts.seen_by_rules(dated, index, attached=False))
            for index, dates in enumerate(dated)
        ]
        for purpose in Purpose:
            truths = _truths(mailbox, envelope, dated, purpose)
            for features, is_true in zip(rows, truths, strict=True):
                if is_true is not None:
                    samples[purpose].append(Sample(mailbox.name, features, is_true))
    return samples


def _truths(mailbox, envelope, dated, purpose):
    """Whether each sentence opens a loop. None where the labels do not tell."""
    from_owner = envelope.sender.email in mailbox.owner.addresses
    owner_owes = from_owner == (purpose == Purpose.PROMISE)
    labels = mailbox.labels_on(envelope.message_id, owner_owes=owner_owes)
    if labels:
        starts = [_letters(label.sentence)[:25] for label in labels if label.sentence]
        return [
            any(start in _letters(dates.sentence.raw) for start in starts) or None
            for dates in dated
        ]
    to_owner = any(person.email in mailbox.owner.addresses for person in envelope.to)
    if from_owner or (to_owner and len(envelope.to) <= MOST_RECIPIENTS):
        return [False] * len(dated)
    return [None] * len(dated)


def _letters(text):
    return re.sub(r"\W+", "", text.lower())


def common_words(mailboxes):
    """Words of no firm or person: in lower case in many mailboxes, and in invented mail too."""
    counts = Counter()
    for mailbox in mailboxes:
        text = " ".join(row["body"] for row in mailbox.rows.values())
        counts.update({word.lower() for word in LOWER_CASE_WORD.findall(text)})
    invented = " ".join(path.read_text("utf-8") for path in INVENTED_THREADS.glob("*.jsonl"))
    elsewhere = {word.lower() for word in LOWER_CASE_WORD.findall(invented.replace("\\n", " "))}
    words = {word for word in elsewhere if counts[word] >= FEWEST_MAILBOXES}
    return words | {"?", "!", ":", "0", phrasing.START, phrasing.END}


def train(samples_by_mailbox, words):
    """The English models, and those for any language, which get no word to look at."""
    models = {}
    for purpose in Purpose:
        samples = [one for samples in samples_by_mailbox for one in samples[purpose]]
        allowed = _allowed_features(samples, words)
        models[f"{purpose}_in_en"] = fit(_only(samples, allowed.__contains__), STRENGTH, _scale)
        by_rules = _only(samples, lambda name: name.startswith(("rules see", "is a", "has a")))
        models[f"{purpose}_in_any_language"] = fit(by_rules, STRENGTH)
    return models


def _allowed_features(samples, words):
    users = Counter(name for name, _ in {(n, s.mailbox) for s in samples for n in s.features})
    allowed = set()
    for name, count in users.items():
        if not name.startswith((phrasing.WORD, phrasing.PAIR)) or (
            count >= FEWEST_MAILBOXES and words.issuperset(name.split()[1:])
        ):
            allowed.add(name)
    return allowed


def _only(samples, is_kept):
    return [
        Sample(one.mailbox, {k: v for k, v in one.features.items() if is_kept(k)}, one.is_true)
        for one in samples
    ]


def _scale(name):
    """Words are many and each is rare, so they are trusted less than the signs that we wrote."""
    if name.startswith((phrasing.WORD, phrasing.PAIR)):
        return 0.5
    if name.startswith("sign"):
        return 1.3
    return 1.0
