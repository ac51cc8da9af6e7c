"""Lines of minutes and rows of action tables. Only the conversation can tell whose they are."""

from hermes_proactive.model.acts import ActKind
from hermes_proactive.model.letters import Act
from hermes_proactive.rules.reading.deadlines import Dates
from hermes_proactive.rules.reading.patterns import lazy

_CONFIDENCE = 0.8
_FEWEST_CELLS = 3  # who, what and when
_LONGEST_NAME = 2  # words

# "Dana to send the spec", "Action: Dana: spec".
_NAME_FIRST = lazy(r" (?:{task_label}: )?(\w{2,20})(?: ?:| {task_link} )", "mail_topics")
_NAME_BETWEEN_DASHES = lazy(r" - [A-Z][a-z]+ - [^-?]{1,20}$")
_CELL_BORDER = lazy(r"\|| - ")


def task(dates: Dates) -> Act | None:
    """The task in a sentence that has a name and a deadline."""
    sentence = dates.sentence
    cells = [cell.strip() for cell in _CELL_BORDER.split(sentence.text) if cell.strip()]
    is_row = len(cells) >= _FEWEST_CELLS
    if is_row:
        names = [cell for cell in cells if len(cell.split()) <= _LONGEST_NAME]
    else:
        names = label_of(dates)
    if not names or sentence.has("commit"):
        return None
    if not dates.marked and not (is_row and dates.possible):
        return None
    return Act(
        kind=ActKind.TASK,
        quote=sentence.quote().strip("| "),
        due=dates.likeliest(),
        confidence=_CONFIDENCE,
        to=tuple(names),
        stands_apart=True,
    )


def is_table_row(dates: Dates) -> bool:
    """Whether it has cells between bars, or a name between dashes: "Spec - Dana - Friday"."""
    raw = dates.sentence.raw
    return raw.count("|") >= _FEWEST_CELLS - 1 or _NAME_BETWEEN_DASHES.search(raw) is not None


def label_of(dates: Dates) -> list[str]:
    """The word before the colon or the "to", which may be a name. Empty if there is none."""
    label = _NAME_FIRST.match(dates.sentence.text)
    if label is None:
        return []
    return [label[1]]
