"""What a typed text asks for.

The plugin runs this inside Hermes (see `chat/grammar.py`), so it and all that it imports stay on
the standard library. Each pattern is compiled on first use, since a message needs only a few.
"""

import re
from collections.abc import Container
from enum import StrEnum
from typing import NamedTuple

from hermes_proactive.model.verbs import VERBS, Numbers, Text, Verb
from hermes_proactive.rules.replies.guesses import bare_time, mistyped_verb
from hermes_proactive.rules.replies.vocabulary import any_of, means_none, simplified, verbs_by_word

LONGEST_REPLY = 12_000  # characters
MOST_STEPS = 50  # a verb counts once for each of its numbers
_NEXT_COMMAND_WITHIN = 100  # characters
_SWITCHES = ("on", "off", "status")
_INVISIBLE_MARKS = "\ufeff\u200e\u200f"  # which some apps put before a line

_VERBS_BY_WORD = verbs_by_word()
_VERB_WORDS = sorted(_VERBS_BY_WORD, key=len, reverse=True)  # "drop old" is tried before "drop"


def _verb_pattern(words: list[str]) -> str:
    """Any of some words for a verb. The nth group stands for the nth word."""
    groups = []
    for word in words:
        with_optional_spaces = " ?".join(map(re.escape, word.split()))
        groups.append(f"({with_optional_spaces})")
    return f"(?:{'|'.join(groups)})(?![a-z])"


_VERB = _verb_pattern(_VERB_WORDS)
_ITEM_VERB = _verb_pattern([word for word in _VERB_WORDS if VERBS[_VERBS_BY_WORD[word]].takes_item])

# "/nudge", "!nudge", "nudge", "/nudge@our_bot:" or nothing, but not "/nudges".
_PREFIX = r"\s*(?P<prefix>(?P<sign>[/!])?nudge(?:@\w+)?(?![a-z_-]))?[ \t:]*"

# An item's number: "7", "#7", "no. 7".
_NUMBER = (
    rf"(?:#|{any_of('number_prefixes')})?"
    rf"(?P<digits>\d{{1,9}})(?!\d){any_of('number_suffixes')}?"
)
_FIRST_NUMBER = rf"[ :]*{_NUMBER}"
_FURTHER_NUMBER = rf"(?:[ ,&+]|{any_of('number_joins')})*{_NUMBER}"

# The end of a range of numbers: "-3" in "1-3". Before a time, " to 3" would be that time.
_RANGE_END = rf" ?[-–~] ?{_NUMBER}"
_RANGE_END_IN_WORDS = rf" ?(?:[-–~]|{any_of('range_joins')}) ?{_NUMBER}"

_ALL = rf"[ :]*{any_of('all_words')}(?![a-z])"
_WORD = r" *(?P<word>[^\W\d]+)"

# What shows that the digits before it begin a time: ":30", "th", " days".
_REST_OF_TIME = rf"[:./-]\d|{any_of('time_endings')}| ?{any_of('time_units')}(?![a-z])"

# " march" in "15 march". In "4 6 march 15" the month has a day of its own, so 6 is an item.
_MONTH_WITHOUT_DAY = rf" {any_of('month_beginnings')}[a-z]*\b(?! \d\d?(?![\d:hap]))"

# What may trail a command: " thanks! 👍".
_COURTESIES = rf"(?:[\s.,!?…👍✅🙏\ufe0f]|{any_of('courtesies')}|{any_of('pointers')})*"

# An approval code, perhaps in the chat's markup: "KX4821", "`kx 4821`", or a slip such as "kx482".
_SPACED_CODE = r"[a-z]{2}[ -]\d{4}"
_CODE_OR_SLIP = r"(?=[a-z]*\d)[a-z\d]{4,8}"
_CODE = rf"[ :]*[`*]?(?!{any_of('not_a_code')} )(?P<code>{_SPACED_CODE}|{_CODE_OR_SLIP})[`*]?"
_WELL_FORMED_CODE = r"[A-Z]{2}\d{4}"

# The gap before another command on the same line: ", and " in "done 4, and snooze 7".
_BEFORE_NEXT_COMMAND = rf"[ ,;.]{{1,4}}{any_of('command_joins')}?(?={_ITEM_VERB}(?: ?#?\d|{_ALL}))"

# The mark between a number and free text: ":" in "draft 7: Thursday suits me".
_BEFORE_WORDS = r"^[ ]?[:：,](?=\s)|^[:：]"


class NoVerb(StrEnum):
    """What a command has in place of a verb."""

    NUMBERS_ONLY = ""  # the answer to "Which one?"
    TOO_LONG = "too_long"  # the whole reply is refused
    UNKNOWN = "unknown"  # its text is the word that followed `/nudge`


class Command(NamedTuple):
    """One verb of a reply, with what was typed after it."""

    verb: Verb | NoVerb
    numbers: tuple[int, ...] = ()
    text: str = ""
    explicit: bool = False  # it is meant for us, whatever its numbers
    is_for_all: bool = False  # it means every item of the message that it answers
    is_guess: bool = False  # its verb was mistyped, or left out before a time


def parse(text: str) -> list[Command]:
    """Every command in a message; none if any part of it is ordinary talk."""
    commands: list[Command] = []
    rest = text[:LONGEST_REPLY].replace("\r\n", "\n")
    while len(commands) <= MOST_STEPS:
        rest = rest.lstrip().lstrip(_INVISIBLE_MARKS)
        if not rest:
            break
        reader = _CommandReader(rest, explicit=any(map(_had_prefix, commands)))
        command = reader.read()
        if command is None:
            return _bare_snooze(text)
        commands.append(command)
        rest = rest[reader.end :]

    steps = sum(len(command.numbers) or 1 for command in commands)
    is_too_long = len(text) > LONGEST_REPLY or steps > MOST_STEPS
    if commands and is_too_long:
        first = commands[0]
        return [Command(NoVerb.TOO_LONG, first.numbers[:1], explicit=first.explicit)]
    return commands


def may_be_ours(commands: list[Command], reserved: Container[int], *, in_context: bool) -> bool:
    """Whether the commands may be meant for us rather than for the agent.

    `reserved` are the numbers of our items. A text is `in_context` when it quotes a message of
    ours, or follows one.
    """
    for command in commands:
        if command.explicit:
            return True
        if command.is_guess and not in_context:
            return False
        if command.verb != NoVerb.NUMBERS_ONLY and command.numbers:
            if any(number in reserved for number in command.numbers):
                return True
        elif in_context:
            return True
    return False


def _bare_snooze(text: str) -> list[Command]:
    """A message that is only a time asks for a snooze."""
    time = bare_time(simplified(text[:LONGEST_REPLY]).strip())
    if time is None:
        return []
    return [Command(Verb.SNOOZE, text=time, is_guess=True)]


def _had_prefix(command: Command) -> bool:
    """Whether `/nudge` made this command explicit, and so covers the commands after it.

    A code or a switch is explicit by itself, which says nothing about the next line.
    """
    if isinstance(command.verb, Verb) and VERBS[command.verb].text in (Text.CODE, Text.SWITCH):
        return False
    return command.explicit


def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


class _CommandReader:
    """Reads the first command of a text, from left to right."""

    def __init__(self, text: str, *, explicit: bool) -> None:
        self.text = text
        self.line = simplified(text.partition("\n")[0])
        self.explicit = explicit
        self.is_for_all = False
        self.position = 0
        self.end = len(self.line)  # where the next command may begin

    def read(self) -> Command | None:
        """The command, or None for ordinary talk."""
        prefix = self._take(_PREFIX)
        if prefix and prefix["prefix"]:
            self.explicit = True
            if not prefix["sign"]:
                return self._after_bare_nudge()
        return self._after_prefix()

    def _after_bare_nudge(self) -> Command | None:
        """It may begin a sentence ("nudge Tom", "nudge on the invoice"), so all must fit."""
        is_help = self._is_followed_by(Verb.HELP)
        command = self._after_prefix()
        if command is None or command.verb is NoVerb.UNKNOWN:
            return None
        if not isinstance(command.verb, Verb):
            return command
        if command.verb is Verb.HELP and not is_help:
            return None
        rule = VERBS[command.verb]
        takes_no_text = rule.text is Text.NOTHING or (rule.takes_item and not command.numbers)
        if takes_no_text and not _compiled(_COURTESIES).fullmatch(command.text):
            return None
        return command

    def _is_followed_by(self, verb: Verb) -> bool:
        position = self.position
        found = self._take_verb()
        self.position = position
        return found is verb

    def _after_prefix(self) -> Command | None:
        numbers = self._take_numbers()  # they may come first: "7 done"
        self.is_for_all = not numbers and bool(self._take(_ALL))
        verb = self._take_verb()
        if verb is None:
            return self._without_verb(numbers)
        return self._with_verb(verb, numbers)

    def _with_verb(self, verb: Verb, numbers: tuple[int, ...]) -> Command | None:
        rule = VERBS[verb]
        if self.is_for_all and rule.numbers is not Numbers.ALL:
            return self._not_understood()
        if not rule.takes_item:
            if numbers:
                return self._not_understood()
            return self._without_item(verb)

        if rule.numbers is Numbers.ALL and not numbers and self._take(_ALL):
            self.is_for_all = True
        if not numbers and not self.is_for_all:
            numbers = self._take_numbers(
                only_one=rule.numbers is Numbers.ONE,
                before_time=rule.text is Text.TIME,
            )
        if rule.text is Text.WORDS:
            return self._with_free_text(verb, numbers)
        return self._with_short_text(verb, numbers)

    def _take(self, pattern: str) -> re.Match[str] | None:
        """Match at the current position, and move past the match."""
        found = _compiled(pattern).match(self.line, self.position)
        if found:
            self.position = found.end()
        return found

    def _take_verb(self) -> Verb | None:
        found = self._take(f" *{_VERB}")
        if found is None or found.lastindex is None:
            return None
        word = _VERB_WORDS[found.lastindex - 1]
        return _VERBS_BY_WORD[word]

    def _take_numbers(
        self, *, only_one: bool = False, before_time: bool = False
    ) -> tuple[int, ...]:
        """The items' numbers, each once. `before_time` leaves digits that begin a time."""
        numbers: list[int] = []
        number_pattern = _FIRST_NUMBER
        time_pattern = _REST_OF_TIME
        while True:
            found = _compiled(number_pattern).match(self.line, self.position)
            if found is None:
                break
            last = found
            if not only_one and not (before_time and numbers):
                last = self._end_of_range(found, before_time=before_time)
            if before_time and _compiled(time_pattern).match(self.line, last.end()):
                break
            named = range(int(found["digits"]), int(last["digits"]) + 1)
            numbers.extend(named[: MOST_STEPS + 1])
            self.position = last.end()
            if only_one:
                break
            number_pattern = _FURTHER_NUMBER
            time_pattern = f"{_REST_OF_TIME}|{_MONTH_WITHOUT_DAY}"
        return tuple(dict.fromkeys(numbers))

    def _end_of_range(self, first: re.Match[str], *, before_time: bool) -> re.Match[str]:
        """The last number of a range that begins with `first`, or else `first` itself."""
        pattern = _RANGE_END_IN_WORDS
        if before_time:
            pattern = _RANGE_END
        last = _compiled(pattern).match(self.line, first.end())
        if last and int(last["digits"]) > int(first["digits"]):
            return last
        return first

    def _rest_of_line(self) -> str:
        return self.line[self.position :]

    def _not_understood(self) -> Command | None:
        """After `/nudge` it gets the help; otherwise it is ordinary talk."""
        if self.explicit:
            return Command(Verb.HELP, explicit=True)
        return None

    def _without_verb(self, numbers: tuple[int, ...]) -> Command | None:
        """Numbers alone, or `/nudge` alone."""
        if not re.fullmatch(r"[\s.!]*", self._rest_of_line()):
            return self._with_unknown_word(numbers)
        if numbers:
            return Command(NoVerb.NUMBERS_ONLY, numbers, explicit=self.explicit)
        if self.explicit:
            return Command(Verb.LIST, explicit=True)
        if self.is_for_all:
            return Command(NoVerb.NUMBERS_ONLY, is_for_all=True)
        return None

    def _with_unknown_word(self, numbers: tuple[int, ...]) -> Command | None:
        """Beside a number, a word that misses a verb by one letter is that verb."""
        found = self._take(_WORD)
        if found is None:
            return self._not_understood()
        has_number = numbers or _compiled(_FIRST_NUMBER).match(self.line, self.position)
        verb = None
        if has_number:
            verb = mistyped_verb(found["word"])
        if verb:
            command = self._with_verb(verb, numbers)
            if command and command.numbers:
                return command._replace(is_guess=True)
        if self.explicit:
            return Command(NoVerb.UNKNOWN, text=found["word"], explicit=True)
        return None

    def _without_item(self, verb: Verb) -> Command | None:
        """Such a verb is an everyday word, so it needs `/nudge`, a code or a switch."""
        rest = self._rest_of_line()
        if VERBS[verb].text is Text.CODE:
            found = _compiled(_CODE + _COURTESIES).fullmatch(rest)
            if found:
                code = re.sub("[ -]", "", found["code"]).upper()
                is_well_formed = bool(re.fullmatch(_WELL_FORMED_CODE, code))
                return Command(verb, text=code, explicit=self.explicit or is_well_formed)
        if VERBS[verb].text is Text.SWITCH:
            switch = rest.strip(" .!?").lower()
            if switch in _SWITCHES:
                return Command(verb, text=switch, explicit=True)
        if not self.explicit:
            return None
        typed = self.text[self.position : self.end]
        return Command(verb, text=typed.strip().lstrip(":： "), explicit=True)

    def _with_free_text(self, verb: Verb, numbers: tuple[int, ...]) -> Command:
        """The rest of the message is the text, exactly as typed."""
        self.end = len(self.text)
        typed = self.text[self.position :]
        is_only_a_full_stop = typed.strip() in ".!。"
        if is_only_a_full_stop:
            return Command(verb, numbers, explicit=self.explicit)
        words = re.sub(_BEFORE_WORDS, "", typed).strip()
        return Command(verb, numbers, words, self.explicit)

    def _with_short_text(self, verb: Verb, numbers: tuple[int, ...]) -> Command | None:
        """The text, if the verb takes any, runs to the next command or the end of the line."""
        rest = self._rest_of_line()
        limit = self.position + _NEXT_COMMAND_WITHIN
        gap = None
        if rest:  # most replies end here, and the pattern is slow to compile
            gap = _compiled(_BEFORE_NEXT_COMMAND).search(self.line, self.position, limit)
        if gap:
            rest = self.line[self.position : gap.start()]
            self.end = gap.end()

        if _compiled(_COURTESIES).fullmatch(rest):
            return Command(verb, numbers, "", self.explicit, self.is_for_all)
        expected = VERBS[verb].text
        names_event = expected is Text.EVENT and numbers
        reverses = expected is Text.NONE_WORD and means_none(rest)
        if expected is Text.TIME or names_event or reverses:
            return Command(verb, numbers, rest.strip(" ,:.!"), self.explicit, self.is_for_all)
        return self._not_understood()
