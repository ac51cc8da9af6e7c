"""What is open, and what did not fit the digest."""

from hermes_proactive.app.messages.explain import explain_silence
from hermes_proactive.app.messages.gather import voice_of
from hermes_proactive.app.replies.exchange import Answer, lines_of, tell
from hermes_proactive.app.replies.proposals import pending
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.sources import stale_sources
from hermes_proactive.app.world.view import open_items
from hermes_proactive.model.items import Item
from hermes_proactive.model.outbox import Entry, Message, Posting
from hermes_proactive.rules.gate.standing import is_muted
from hermes_proactive.rules.schedule import DAY
from hermes_proactive.rules.situations.mentions import mentions_left
from hermes_proactive.rules.wording.compose import pieces

SECTIONS = ("decision", "resume", "draft", "in_progress")
_BY_KIND = {
    "promise": "resume",
    "reminder": "resume",
    "meeting_prep": "resume",
    "waiting": "in_progress",
}
IN_CHAT = 25  # lines of one section


def sections(runtime: Runtime) -> dict[str, list[Item]]:
    items, proposals = (
        open_items(runtime.store, runtime.schedule, runtime.clock()),
        pending(runtime),
    )
    found: dict[str, list[Item]] = {name: [] for name in SECTIONS}
    for item in sorted(items, key=lambda item: item.opened_at):
        if (
            item.number
            and item.kind != "week"
            and not is_muted(item, runtime.store.person_of(item))
        ):
            usual = "resume" if item.snooze else _BY_KIND.get(item.kind, "decision")
            found[proposals.get(item.id, usual)].append(item)
    return found


def inbox(runtime: Runtime, limit: int | None = IN_CHAT) -> Answer:
    voice, lines, shown = voice_of(runtime), list[str](), list[Item]()
    for name, items in sections(runtime).items():
        if items:
            lines += [
                "",
                voice.say("chat.section", index=SECTIONS.index(name)),
                *lines_of(runtime, items[:limit]),
            ]
            shown += items[:limit]
            if limit and items[limit:]:
                lines.append(f"+{len(items) - limit}: hermes-proactive list")
    if not lines:
        return Answer((explain_silence(runtime),))
    if stale_sources(runtime.store, runtime.sources, runtime.settings, runtime.clock()):
        lines += ["", voice.say("chat.stale")]
    return Answer(pieces(lines[1:]), tuple(shown))


def _left_out(item: Item, digest: Posting) -> bool:
    """Carried over, or cut so that the digest stayed in one piece."""
    listed = (
        digest.text
        and item.kind != "meeting_prep"
        and any(one.item == item.id for one in digest.message.entries)
    )
    return item.id in digest.message.more or bool(
        listed and f"\n{item.number}  " not in digest.text
    )


def more(runtime: Runtime) -> Answer:
    """What is shown here counts as said, so the next digest does not repeat it."""
    store, now = runtime.store, runtime.clock()
    digests = [
        post
        for post in store.outbox.since(now - DAY, "sent", "unknown")
        if post.message.lane == "digest"
    ]
    left = [
        item
        for item in open_items(runtime.store, runtime.schedule, runtime.clock())
        if digests and _left_out(item, digests[-1])
    ]
    items = [item for item in left if not (item.snooze and now < item.snooze.until)]
    if not items:
        return tell(runtime, "nothing")
    marks, entries = store.outbox.marks(), []
    for item in items:
        beats = mentions_left(
            item, runtime.store.person_of(item), marks.get(item.id, ()), runtime.schedule, now
        )
        entries.append(Entry(item.id, tuple({beat.name for beat in beats if beat.ready <= now})))
    store.outbox.add(Message("digest", tuple(entries), counted=False), "sent", now)
    return tell(runtime, "more", *items)
