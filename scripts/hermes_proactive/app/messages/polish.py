"""Let the owner's model reword a nudge about one thing. The reply hints and the link stay ours."""

from collections.abc import Callable
from datetime import datetime, timedelta

from hermes_proactive.adapters.own_templates import read_prompt
from hermes_proactive.adapters.store import Store
from hermes_proactive.app.messages.gather import show_stored, voice_of
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.outbox import Lane, Message
from hermes_proactive.model.ports import Model
from hermes_proactive.rules.schedule import DAY
from hermes_proactive.rules.wording.faithful import is_faithful
from hermes_proactive.rules.wording.neutral import visible
from hermes_proactive.rules.wording.voice import Voice

# After this many useless answers in a row, the model is left alone until the first is this old.
FAILURES_BEFORE_REST = 3
REST = timedelta(hours=6)

NAMED_DAYS = range(-1, 7)  # from yesterday on, the days that go by a word and not a date


def polish(runtime: Runtime, message: Message, text: str) -> str:
    """The message as the model rewords it, or `text` if it is not asked or not faithful."""
    if not _may_be_reworded(message):
        return text
    store = runtime.store
    model = runtime.open_model(runtime)
    item = store.items.get(message.entries[0].item)
    if model is None or item is None or item.kind == Kind.MEETING_PREP:
        return text
    if store.mode.channel_failures:
        return text  # this is a retry, which is not worth another call

    note, our_lines = _split_off_our_lines(text, item)
    instructions = read_prompt(runtime.home.templates, "nudge.txt")
    key_words = _key_words(voice_of(runtime), store, item)

    def is_usable(answer: str) -> bool:
        return is_faithful(note, visible(answer), key_words)

    answer = consult(runtime, model, f"{instructions}\n{note}", is_usable)
    reworded = visible(answer)
    if not reworded:
        return text
    return "\n".join([reworded, *our_lines])


def consult(runtime: Runtime, model: Model, prompt: str, usable: Callable[[str], bool]) -> str:
    """The model's answer. Empty if it is of no use, or if the model may not be asked now."""
    now = runtime.clock()
    schedule = runtime.schedule
    calls = runtime.store.model_calls

    midnight = schedule.at(schedule.day(now))
    calls_today = len(calls.all(midnight))
    if calls_today >= runtime.settings.wording.calls_per_day:
        return ""
    if _is_resting(runtime.store, now):
        return ""

    # The call counts as useless until it proves otherwise, so that a crash counts too.
    call = f"{now} {calls_today}"
    calls.put(call, False, now)
    answer = (model.complete(prompt) or "").strip()
    if not answer or not usable(answer):
        return ""
    calls.put(call, True, now)
    return answer


def _is_resting(store: Store, now: datetime) -> bool:
    were_useful = store.model_calls.all(now - REST)
    latest = were_useful[-FAILURES_BEFORE_REST:]
    return len(latest) == FAILURES_BEFORE_REST and not any(latest)


def _may_be_reworded(message: Message) -> bool:
    """Lists, urgent changes and the owner's own reminders always keep our words."""
    if len(message.entries) > 1 or not message.counted:
        return False
    return message.lane in (Lane.NUDGE, Lane.COMPANION)


def _split_off_our_lines(text: str, item: Item) -> tuple[str, list[str]]:
    """The note, and the lines under it that no model sees: the link and the reply hints."""
    lines = text.split("\n")
    end_of_note = len(lines)
    if item.number:
        end_of_note -= 1
    if item.link in lines[1:]:
        end_of_note -= 1
    note = "\n".join(lines[:end_of_note])
    return note, lines[end_of_note:]


def _key_words(voice: Voice, store: Store, item: Item) -> list[str]:
    """What a rewording may neither drop nor add: the person, the title and the names of days."""
    shown = show_stored(voice, store, item)
    today = voice.date_of(voice.now)
    days = [voice.day(today + ahead * DAY) for ahead in NAMED_DAYS]
    return [shown.who, shown.title, *days]
