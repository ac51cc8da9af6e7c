"""Tell a reply to us from ordinary talk that only looks like one.

The grammar knows the form of a command. Whether "book 2 tickets for Friday" is one depends on the
store: on what item 2 is, and on what we said last.
"""

from hermes_proactive.app.actions.pending import pending
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.chat.context import all_items_meant, items_meant
from hermes_proactive.model.replies import Said
from hermes_proactive.model.verbs import VERBS, Text, Verb
from hermes_proactive.rules.reading.dates import find_when
from hermes_proactive.rules.replies.grammar import Command, NoVerb, may_be_ours
from hermes_proactive.rules.replies.vocabulary import means_none

_SPARE_CHARACTERS = 6  # beside a time, for a word such as "until"


def is_ours(runtime: Runtime, commands: list[Command], said: Said | None, *, quoted: bool) -> bool:
    """Whether the commands are meant for us. `said` is the message of ours that they refer to."""
    is_asked = said is not None and said.asking is not None
    reserved = set()
    for command in commands:
        if not command.explicit and _is_talk(runtime, command, is_asked=is_asked, quoted=quoted):
            return False
        if not command.explicit and command.is_guess and not _guess_fits(runtime, command, said):
            return False
        for number in command.numbers:
            if runtime.store.items.by_number(number):
                reserved.add(number)
    in_context = is_asked or bool(items_meant(runtime.store, said))
    return may_be_ours(commands, reserved, in_context=in_context)


def _guess_fits(runtime: Runtime, command: Command, said: Said | None) -> bool:
    """A typo needs the numbers of the message before it. A bare time must be one, and no more."""
    items = all_items_meant(runtime.store, said)
    if command.numbers:
        return {item.number for item in items}.issuperset(command.numbers)
    has_open_item = any(item.is_open for item in items_meant(runtime.store, said))
    return has_open_item and _is_only_a_time(runtime, command.text, spare=0)


def _is_talk(runtime: Runtime, command: Command, *, is_asked: bool, quoted: bool) -> bool:
    """Whether a command without `/nudge` is more likely meant for the agent."""
    if command.verb is NoVerb.NUMBERS_ONLY:
        return not is_asked
    if isinstance(command.verb, NoVerb):
        return False

    rule = VERBS[command.verb]
    if rule.text is Text.CODE:  # "go 2027"
        return not pending(runtime)
    if rule.text is Text.WORDS:  # "draft a poem"
        return bool(command.text) and not command.numbers and not quoted
    if not any(map(str.isalpha, command.text)) or means_none(command.text):
        return False
    if not command.numbers:  # "later today I'll call"
        return not _is_only_a_time(runtime, command.text, spare=_SPARE_CHARACTERS)
    if command.verb is Verb.DUE:  # "due 3 invoices this week"
        return _has_time_after_other_words(runtime, command.text)
    if not rule.proposes_write:
        return False
    if rule.text is Text.TIME and _begins_with_time(runtime, command.text):
        return False
    return not _names_event(runtime, command)  # "book 2 tickets for Friday"


def _names_event(runtime: Runtime, command: Command) -> bool:
    # Imported here, since most replies need none of the rules for writes.
    from hermes_proactive.app.actions.planning import names_event

    item = runtime.store.items.by_number(command.numbers[0])
    return item is not None and names_event(runtime.store, runtime.grants, item, command.text)


def _begins_with_time(runtime: Runtime, text: str) -> bool:
    from hermes_proactive.rules.actions.typed import begins_with_time

    return begins_with_time(text, runtime.clock(), runtime.owner)


def _has_time_after_other_words(runtime: Runtime, text: str) -> bool:
    has_time = find_when(text, runtime.clock(), runtime.owner) is not None
    return has_time and not _begins_with_time(runtime, text)


def _is_only_a_time(runtime: Runtime, text: str, *, spare: int) -> bool:
    when = find_when(text, runtime.clock(), runtime.owner)
    if when is None:
        return False
    length_of_time = when.end - when.start
    return len(text) - length_of_time <= spare
