"""Let the owner's model reword a nudge about one thing. The reply hints and the link stay ours."""

import re
from collections.abc import Callable

from hermes_proactive.app.messages.gather import show_stored, voice_of
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.outbox import Message
from hermes_proactive.model.ports import Model
from hermes_proactive.model.shipped import TEMPLATES
from hermes_proactive.rules.schedule import DAY
from hermes_proactive.rules.wording.neutral import neutral, visible

FAILURES, REST = 3, DAY / 4


def consult(runtime: Runtime, model: Model, prompt: str, usable: Callable[[str], bool]) -> str:
    """The model's answer. Empty when it is of no use, the day's calls are spent, or the model rests after failing."""
    now, schedule = runtime.clock(), runtime.schedule
    calls = runtime.store.shelf("model_call", bool)  # whether each was of use
    spent = len(calls.all(schedule.at(schedule.day(now))))
    if (
        spent >= runtime.settings.wording.calls_per_day
        or calls.all(now - REST)[-FAILURES:] == [False] * FAILURES
    ):
        return ""
    calls.clear(now - 30 * DAY)
    calls.put(call := f"{now} {spent}", False, now)
    answer = (model.complete(prompt) or "").strip()
    if not (answer and usable(answer)):
        return ""
    calls.put(call, True, now)
    return answer


def is_faithful(note: str, reworded: str, words: list[str]) -> bool:
    """It has the note's numbers, quotation and names, those of `words` that the note has, and no link or markup."""
    facts = [*words, *re.findall(r"(?<=[“«]).+(?=[”»])|(?<=[\w,(] )[A-Z]\w+", note)]
    return (
        neutral(reworded) == reworded
        and {*re.findall(r"\d+(?::\d+)?", note)} == {*re.findall(r"\d+(?::\d+)?", reworded)}
        and all(
            (fact.strip().lower() in note.lower()) == (fact.strip().lower() in reworded.lower())
            for fact in facts
        )
    )


def polish(runtime: Runtime, message: Message, text: str) -> str:
    if (
        len(message.entries) > 1
        or message.lane not in ("nudge", "companion")
        or not message.counted
    ):
        return text
    store, voice = runtime.store, voice_of(runtime)
    model, item = runtime.open_model(runtime), store.items.get(message.entries[0].item)
    if (
        not (model and item) or item.kind == "meeting_prep" or store.mode.channel_failures
    ):  # no call for a retry
        return text
    lines = text.split("\n")
    split = len(lines) - bool(item.number) - (item.link in lines[1:])
    note, own = "\n".join(lines[:split]), runtime.home.templates / "prompts" / "nudge.txt"
    prompt = (own if own.is_file() else TEMPLATES / "prompts" / own.name).read_text(
        "utf-8-sig", "replace"
    )
    shown, today = show_stored(voice, store, item), voice.date_of(voice.now)
    words = [shown.who, shown.title, *(voice.day(today + n * DAY) for n in range(-1, 7))]
    reworded = visible(
        consult(
            runtime, model, f"{prompt}\n{note}", lambda new: is_faithful(note, visible(new), words)
        )
    )
    return "\n".join([reworded, *lines[split:]]) if reworded else text
