"""From store format 1 to 2: each meaning in an item gets a field of its own.

In format 1, `title`, `start`, `end`, `was`, `step`, `related`, `events` and `facts` meant different
things for different kinds. This works on the stored JSON and names no class of the model, so that
it keeps working however the model changes.
"""

from typing import Any

Json = dict[str, Any]

_OVERLOADED = ("title", "start", "end", "was", "step", "related", "events", "facts")
_LOOP_KINDS = ("reply_owed", "promise", "waiting")
_EVENT_KINDS = ("conflict", "invite", "meeting_changed", "meeting_prep", "occasion")


def upgrade_revision(old: Json) -> Json:
    return {**old, "item": upgrade_item(old["item"])}


def upgrade_item(old: Json) -> Json:
    item = {name: value for name, value in old.items() if name not in _OVERLOADED}
    item["expires_at"] = old["end"]

    kind = old["kind"]
    if kind in _LOOP_KINDS:
        item["subject"] = old["title"]
        item["step"] = old["step"] or None
    elif kind in _EVENT_KINDS:
        item["event"] = _event(old)
        item["step"] = old["step"] or None
    elif kind == "reminder":
        item["reminder"] = {"text": old["title"], "at": old["start"]}
    elif kind == "notice":
        item["notice"] = {"phrase": old["step"], "facts": old["facts"], "since": old["was"]}
    elif kind == "memory":
        item["memory"] = _memory(old)
        if old["step"] != "meeting":
            item["subject"] = old["title"]
    elif kind == "week":
        item["week"] = _week(old["facts"])
    else:
        item["clue"] = _clue(old)
    return item


def _event(old: Json) -> Json:
    return {
        "title": old["title"],
        "occurrences": old["events"],
        "start": old["start"],
        "former_start": old["was"],
        "all_day": "all_day" in old["facts"],
        "clashes_with": old["facts"].get("other"),
        "open_loops": old["related"],
    }


def _memory(old: Json) -> Json:
    facts = old["facts"]
    memory = {
        "matter": old["step"],
        "birthday": _month_and_day(facts.get("day")),
        "rival_birthday": _month_and_day(facts.get("rival")),
        "addresses": _split(facts.get("addresses"), ", "),
        "note": facts.get("note", ""),
        "booked": old["was"],
    }
    if old["step"] == "meeting":
        memory["meeting_title"] = old["title"]
    return memory


def _week(facts: Json) -> Json:
    week: Json = {
        "open_with": _split(facts["open"], ", "),
        "addresses": _split(facts["addresses"], " "),
    }
    for name in ("kept", "slipped", "spoke", "useful"):
        week[name] = int(facts[name] or 0)
    return week


def _clue(old: Json) -> Json:
    facts = old["facts"]
    return {"name": facts["name"], "turn": int(facts["turn"]), "seen_at": old["start"]}


def _month_and_day(text: str | None) -> list[int] | None:
    """From "03-09" to [3, 9]."""
    if not text:
        return None
    return [int(part) for part in text.split("-")]


def _split(text: str | None, separator: str) -> list[str]:
    if not text:
        return []
    return text.split(separator)
