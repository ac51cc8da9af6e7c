"""The dated things to do in a mail that the owner sent to themselves."""

from hermes_proactive.model.due import Due
from hermes_proactive.model.errands import Errand, Matter
from hermes_proactive.rules.errands.demands import cue
from hermes_proactive.rules.reading.deadlines import Dates
from hermes_proactive.rules.reading.origin import bare_subject
from hermes_proactive.rules.reading.sentences import split
from hermes_proactive.rules.reading.setting import Setting
from hermes_proactive.rules.reading.text import plain

_LONGEST_NOTE = 1000  # characters; more is a draft or a clipping, kept for its own sake
_LONGEST_JOTTING = 100  # in so little, any date is the point
_WRAPPED_LINE = 60  # a shorter line ends an entry of a list
_MOST_ERRANDS = 8


def errands_in_note(subject: str, text: str, setting: Setting) -> tuple[Errand, ...]:
    """Each line with a deadline. In a jotting or a to-do list, each line with any date."""
    if len(text) > _LONGEST_NOTE:
        return ()
    is_to_do = cue("to_do").search(plain(f"{subject} {text}")) is not None
    takes_any_date = is_to_do or len(text) <= _LONGEST_JOTTING

    found = _dated_lines(text, setting, takes_any_date=takes_any_date)
    is_own_subject = bare_subject(subject) == subject.strip()
    if not found and is_own_subject:
        found = _dated_lines(subject, setting, takes_any_date=takes_any_date)
    return tuple(found[:_MOST_ERRANDS])


def _dated_lines(text: str, setting: Setting, *, takes_any_date: bool) -> list[Errand]:
    errands = []
    for entry in _entries(text):
        for sentence in split(entry, setting.owner.language):
            due = _due(Dates(sentence, setting), takes_any_date=takes_any_date)
            if due:
                errands.append(Errand(matter=Matter.NOTE, due=due, note=sentence.quote()))
    return errands


def _entries(text: str) -> list[str]:
    entries = [""]
    for line in text.splitlines():
        entries[-1] += f"{line}\n"
        if len(line) < _WRAPPED_LINE:
            entries.append("")
    return entries


def _due(dates: Dates, *, takes_any_date: bool) -> Due | None:
    candidates = dates.marked
    if takes_any_date and not candidates:
        candidates = [mention for mention in dates.all if not mention.dayless]
    return next((mention.due for mention in candidates), None)
