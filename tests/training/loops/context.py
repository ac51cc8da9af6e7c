"""The second stage: whether a loop was opened, and whether it is still open when its time comes."""

from collections import defaultdict
from datetime import datetime, time, timedelta

from hermes_proactive.model.kinds import Kind
from hermes_proactive.rules.loops import judgement
from hermes_proactive.rules.loops.history import HistoryInMemory
from hermes_proactive.rules.loops.tracking import Tracker
from hermes_proactive.rules.situations.loops import worth_keeping
from hermes_proactive.rules.situations.threading import group_threads
from tests.support.real_mail import working_days_later
from tests.training.loops.regression import Sample, fit

STRENGTH = 0.5
DIGEST = time(8)
LAST_CALL = time(14)


class HistoryUntil:
    """A mailbox's history as it was at one moment."""

    def __init__(self, history, moment):
        self.habits = history.habits
        self._history = history
        self._moment = moment

    def letters_with(self, email, after):
        letters = self._history.letters_with(email, after)
        return [letter for letter in letters if letter.envelope.sent_at < self._moment]


def samples_of(mailbox, letters):
    """The samples of one mailbox, by the name of their model."""
    letters = list(filter(worth_keeping, letters))
    history = HistoryInMemory(letters, mailbox.owner)
    samples = defaultdict(list)
    for thread in group_threads(letters):
        tracker = Tracker(thread, mailbox.owner, history)
        _add_openings(samples, mailbox, tracker)
        for moment, obligation, evidence in open_when_due(mailbox, thread, tracker, history):
            labels = _labels_of(mailbox, obligation)
            if labels:
                is_open = any(label.is_open_at(moment) for label in labels)
                sample = Sample(mailbox.name, evidence.lasting, is_open)
                samples[judgement.STILL_OPEN].append(sample)
    return samples


def _add_openings(samples, mailbox, tracker):
    seen = set()
    for obligation in tracker.obligations:
        for raising, features in tracker.evidence(obligation).openings:
            mail_id = raising.letter.envelope.message_id
            model = judgement.opening_model(raising)
            if (mail_id, model) not in seen:
                seen.add((mail_id, model))
                labels = mailbox.labels_on(mail_id, owner_owes=obligation.owner_owes)
                samples[model].append(Sample(mailbox.name, features, bool(labels)))


def _labels_of(mailbox, obligation):
    mail_ids = {raising.letter.envelope.message_id for raising in obligation.raisings}
    return [
        label
        for mail_id in mail_ids
        for label in mailbox.labels_on(mail_id, owner_owes=obligation.owner_owes)
    ]


def open_when_due(mailbox, thread, whole, history):
    """Each obligation that the rules hold open when it would first be said, as it looks then."""
    for moment in sorted({_first_said(one) for one in whole.obligations}):
        aware = moment.replace(tzinfo=mailbox.zone)
        so_far = [letter for letter in thread if letter.envelope.sent_at < aware]
        tracker = Tracker(so_far, mailbox.owner, HistoryUntil(history, aware))
        for obligation in tracker.obligations:
            if obligation.is_open and _first_said(obligation) == moment:
                yield moment, obligation, tracker.evidence(obligation)


def _first_said(obligation):
    """About when the default settings first say it, in naive local time."""
    raised = obligation.raised_at.replace(tzinfo=None)
    if obligation.due is None:
        wait = 3
        if obligation.kind == Kind.REPLY_OWED:
            wait = 2
        moment = working_days_later(datetime.combine(raised.date(), DIGEST), wait)
        if obligation.ends is not None:
            moment = min(moment, datetime.combine(obligation.ends.day, DIGEST))
        return max(moment, raised)
    morning = datetime.combine(obligation.due.day, DIGEST)
    if obligation.kind == Kind.WAITING:
        return working_days_later(morning, 1)
    if raised < morning:
        return morning
    return max(datetime.combine(obligation.due.day, LAST_CALL), raised + timedelta(minutes=5))


def train(samples_by_mailbox):
    names = (judgement.OPENS_REQUEST, judgement.OPENS_PROMISE, judgement.STILL_OPEN)
    return {
        name: fit([one for samples in samples_by_mailbox for one in samples[name]], STRENGTH)
        for name in names
    }
