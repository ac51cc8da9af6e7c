"""The sleep mark."""

import re
import unicodedata

from hermes_proactive.app.runtime import Runtime
from hermes_proactive.rules.schedule import minutes

# A whole clause, so that "I had a good night" and "say good night to Tom" are not it.
_GOOD_NIGHT = re.compile(
    r"(?:(?:ok|okay|thanks|thank you|well|and|bye|merci|allez|bon|et|그럼|이제|나|고마워|好的?|那|谢谢) ?)*"
    r"(?:(?:have a )?good[ -]?night|g'?night|gn|nighty?[ -]night|(?:i'?m |i am )?(?:going|off|heading) to (?:bed|sleep)"
    r"|bonne nuit|je vais (?:me coucher|dormir)|잘 ?자요?|안녕히 ?주무세요|굿 ?(?:나잇|밤)|(?:자러 ?갈|잘)게요?"
    r"|晚安|我?[先去要]*睡[觉覺]?[了啦])"
    r"(?: ?(?:hermes|then|now|all|everyone|thanks|see you tomorrow|à (?:toi|tous|demain)|[啦了哦喽ㅎㅋ]))*"
)
_BETWEEN_CLAUSES = re.compile(r"""[^\w '"“”«»「」:?-]+| - """)


def is_good_night(text: str) -> bool:
    clauses = _BETWEEN_CLAUSES.split(
        unicodedata.normalize("NFC", text).lower().replace("’", "'").replace("？", "?")
    )
    return len(text) < 200 and any(
        _GOOD_NIGHT.fullmatch(" ".join(part.split()).strip(" :-")) for part in clauses
    )


def mark(runtime: Runtime, *, asleep: bool) -> None:
    shelf = runtime.store.sleep_mark
    with runtime.changing():
        if asleep:
            shelf.put("", runtime.clock())
        else:
            shelf.delete()


def heard(runtime: Runtime, text: str) -> None:
    """For every message of the owner's. A last word just after the mark is not the morning."""
    now = runtime.clock()
    if is_good_night(text):
        mark(runtime, asleep=True)
    elif 5 <= now.astimezone(runtime.settings.zone).hour < 12:
        since = runtime.store.sleep_mark.get()
        if since and now - since > minutes(30):
            mark(runtime, asleep=False)
