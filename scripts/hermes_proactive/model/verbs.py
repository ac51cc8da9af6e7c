"""What the owner can ask for in a reply, and the rules of each verb. Standard library only.

The words for a verb are in each language's `words/replies.toml`, and the function that carries it
out is listed in `app/replies/dispatch.py`.
"""

from enum import Enum, StrEnum, auto
from typing import NamedTuple


class Verb(StrEnum):
    """The values are stored, as the cause of a revision and in the history for `undo`."""

    DONE = "done"
    DROP = "drop"
    MUTE = "mute"
    SNOOZE = "snooze"
    DUE = "due"
    PRIORITY = "priority"
    WHY = "why"
    KEEP = "keep"
    EDIT = "edit"
    DRAFT = "draft"
    BOOK = "book"
    MOVE = "move"
    ACCEPT = "accept"
    DECLINE = "decline"
    REMOVE = "remove"
    CANCEL = "cancel"
    LIST = "list"
    TODAY = "today"
    TOMORROW = "tomorrow"
    HELP = "help"
    ADD = "add"
    UNDO = "undo"
    ON = "on"
    PAUSE = "pause"
    RESUME = "resume"
    TIMEZONE = "timezone"
    MORE = "more"
    CLEAR = "clear"
    SLEEP = "sleep"
    GO = "go"


class Numbers(Enum):
    """How many item numbers a verb takes."""

    NONE = auto()
    ONE = auto()  # a second number belongs to the text: "book 7 10 march"
    SEVERAL = auto()  # "done 4 6", "done 1-3"
    ALL = auto()  # several, or those of a whole message: "done all"


class Text(Enum):
    """What may follow a verb and its numbers."""

    NOTHING = auto()
    TIME = auto()  # "snooze 7 friday 11:00"
    WORDS = auto()  # kept as typed: "draft 7 Thursday suits me"
    EVENT = auto()  # a word of its title, to say which event of a clash: "decline 7 dentist"
    NONE_WORD = auto()  # a word that reverses the verb: "priority 7 none"
    CODE = auto()  # "go KX4821"
    SWITCH = auto()  # "sleep on"


class VerbRule(NamedTuple):
    """How a verb is typed, and who may use it."""

    numbers: Numbers
    text: Text
    for_agent: bool = False
    proposes_write: bool = False  # it changes nothing until the owner approves a preview
    works_without_item: bool = False  # it takes a number, but also means something without

    @property
    def takes_item(self) -> bool:
        return self.numbers is not Numbers.NONE


VERBS = {
    Verb.DONE: VerbRule(Numbers.ALL, Text.NOTHING, for_agent=True),
    Verb.DROP: VerbRule(Numbers.ALL, Text.NOTHING, for_agent=True),
    Verb.MUTE: VerbRule(Numbers.SEVERAL, Text.NOTHING),
    Verb.SNOOZE: VerbRule(Numbers.ALL, Text.TIME, for_agent=True),
    Verb.DUE: VerbRule(Numbers.SEVERAL, Text.TIME, for_agent=True),
    Verb.PRIORITY: VerbRule(Numbers.SEVERAL, Text.NONE_WORD, for_agent=True),
    Verb.WHY: VerbRule(Numbers.SEVERAL, Text.NOTHING, for_agent=True, works_without_item=True),
    Verb.KEEP: VerbRule(Numbers.SEVERAL, Text.NOTHING),
    Verb.EDIT: VerbRule(Numbers.ONE, Text.WORDS),
    Verb.DRAFT: VerbRule(Numbers.ONE, Text.WORDS, for_agent=True, proposes_write=True),
    Verb.BOOK: VerbRule(Numbers.ONE, Text.TIME, for_agent=True, proposes_write=True),
    Verb.MOVE: VerbRule(Numbers.ONE, Text.TIME, for_agent=True, proposes_write=True),
    Verb.ACCEPT: VerbRule(Numbers.SEVERAL, Text.EVENT, for_agent=True, proposes_write=True),
    Verb.DECLINE: VerbRule(Numbers.SEVERAL, Text.EVENT, for_agent=True, proposes_write=True),
    Verb.REMOVE: VerbRule(Numbers.SEVERAL, Text.EVENT, for_agent=True, proposes_write=True),
    Verb.CANCEL: VerbRule(Numbers.SEVERAL, Text.NOTHING, for_agent=True),
    Verb.LIST: VerbRule(Numbers.NONE, Text.NOTHING, for_agent=True),
    Verb.TODAY: VerbRule(Numbers.NONE, Text.NOTHING, for_agent=True),
    Verb.TOMORROW: VerbRule(Numbers.NONE, Text.NOTHING, for_agent=True),
    Verb.HELP: VerbRule(Numbers.NONE, Text.NOTHING),
    Verb.ADD: VerbRule(Numbers.NONE, Text.WORDS, for_agent=True),
    Verb.UNDO: VerbRule(Numbers.NONE, Text.NOTHING, for_agent=True),
    Verb.ON: VerbRule(Numbers.NONE, Text.NOTHING),
    Verb.PAUSE: VerbRule(Numbers.NONE, Text.TIME),
    Verb.RESUME: VerbRule(Numbers.NONE, Text.NOTHING),
    Verb.TIMEZONE: VerbRule(Numbers.NONE, Text.WORDS),
    Verb.MORE: VerbRule(Numbers.NONE, Text.NOTHING),
    Verb.CLEAR: VerbRule(Numbers.NONE, Text.NOTHING),
    Verb.SLEEP: VerbRule(Numbers.NONE, Text.SWITCH),
    Verb.GO: VerbRule(Numbers.NONE, Text.CODE),
}
