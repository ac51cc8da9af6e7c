"""Gather what a plan rests on, and have the rules make the write that a request asks for."""

import secrets
from dataclasses import replace

from jinja2 import Template

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.actions.approval import is_current
from hermes_proactive.app.actions.ledger import Ledger
from hermes_proactive.app.messages.gather import show_stored, voice_of
from hermes_proactive.app.messages.polish import consult
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.calendar import events_after
from hermes_proactive.model.items import Item
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.observations import Booking
from hermes_proactive.model.replies import Request
from hermes_proactive.model.shipped import TEMPLATES
from hermes_proactive.model.sources import SEND_AS
from hermes_proactive.model.values import frozen
from hermes_proactive.model.verbs import Verb
from hermes_proactive.model.writes import (
    Author,
    Grants,
    Proposal,
    Refusal,
    Write,
    WriteState,
    WriteVerb,
)
from hermes_proactive.rules.actions.calendar import (
    Agenda,
    NewEvent,
    event_to_change,
    plan_booking,
    plan_change,
    writable_copy,
)
from hermes_proactive.rules.actions.reply import Replier, plan_reply
from hermes_proactive.rules.actions.showable import is_showable
from hermes_proactive.rules.actions.typed import is_in_title, naming_words
from hermes_proactive.rules.wording.names import short_name

LETTERS_SEARCHED_FOR_NAME = 300

# A proposal in one of these states was never made, so its verb alone opens it again.
_REOPENABLE = (WriteState.PROPOSED, WriteState.VOID, WriteState.NOT_SENT)


@frozen
class Plan:
    """A write that is not yet proposed."""

    write: Write
    author: Author


class Planner:
    """Plans the writes for one item."""

    def __init__(self, runtime: Runtime, item: Item) -> None:
        self._runtime = runtime
        self._store = runtime.store
        self._grants = runtime.grants
        self._item = item

    def plan(self, request: Request) -> Plan:
        """The write that a request asks for. Raises `Refusal` if there can be none."""
        text = request.text.replace("\r\n", "\n").strip()
        if not text:
            prepared = self._prepared(request.verb)
            if prepared:
                return prepared

        author = Author(request.actor)
        if request.verb == Verb.DRAFT:
            reply = self._reply(text)
            if text:
                return Plan(reply, author)
            return self._with_suggested_body(reply)
        if request.verb == Verb.BOOK:
            return Plan(plan_booking(text, self._new_event(), self._agenda()), author)
        candidates = events_of(self._store, self._grants, self._item)
        verb = WriteVerb(request.verb)
        booking = event_to_change(verb, text, self._item, candidates, self._grants)
        if booking.source not in self._grants:
            raise Refusal("read_only", command=write_command(self._runtime, booking.source))
        return Plan(plan_change(verb, text, self._item, booking, self._agenda()), author)

    def _prepared(self, verb: Verb) -> Plan | None:
        """What is already prepared, if a verb without text opens it."""
        last = Ledger(self._store).latest(self._item.id)
        if last is None or last.state not in _REOPENABLE:
            return None
        if verb == Verb.DRAFT and last.write.event is None:  # its text, to the thread as it is now
            return Plan(self._reply(last.write.body), last.author)
        if _opens(verb, last) and is_current(
            self._store, self._grants, last, self._runtime.clock()
        ):
            return Plan(last.write, last.author)
        return None

    def _reply(self, body: str) -> Write:
        recent = self._store.letters.latest(LETTERS_SEARCHED_FOR_NAME)
        replier = Replier(
            addresses=self._runtime.owner.addresses,
            recent_senders=[stored.letter.envelope.sender for stored in recent],
            grants=self._grants,
            send_as=self._send_as(),
            sends=self._runtime.settings.actions.send,
        )
        thread = self._store.letters.in_thread(self._item.thread or 0)
        return plan_reply(self._item, thread, replier, body)

    def _send_as(self) -> dict[str, set[str]]:
        """What each mailbox says it may send from, else any address that has no mailbox here."""
        mailboxes = [source for source in self._runtime.sources if source.medium == "mail"]
        aliases = self._runtime.owner.addresses - {source.account for source in mailboxes}
        send_as = {}
        for source in mailboxes:
            health = self._store.health.get(source.key)
            if health:
                send_as[source.key] = set(health.cursor.get(SEND_AS, aliases))
        return send_as

    def _with_suggested_body(self, reply: Write) -> Plan:
        """The reply with a model's text, if one may be asked, and otherwise with a stock phrase."""
        runtime = self._runtime
        voice = voice_of(runtime)
        shown = show_stored(voice, self._store, self._item)
        model = runtime.open_model(runtime)
        if model:
            template = Template((TEMPLATES / "prompts" / "draft.j2").read_text("utf-8"))
            prompt = template.render(item=shown, language=runtime.settings.language)
            body = consult(runtime, model, prompt, is_showable)
            if body:
                return Plan(replace(reply, body=body), Author.MODEL)

        name = short_name(self._item.person)
        if "@" in name:  # nobody is greeted by their address
            name = ""
        body = voice.say("actions.body", kind=self._item.kind, who=name)
        return Plan(replace(reply, body=body), Author.OWNER)

    def _new_event(self) -> NewEvent:
        """A place in the first calendar with a grant. Raises `Refusal` if there is none."""
        command = ""
        for source in self._runtime.sources:
            if source.medium != "calendar":
                continue
            if source.key in self._grants:
                grant = self._grants[source.key]
                event_id = secrets.token_hex(16)
                voice = voice_of(self._runtime)
                shown = show_stored(voice, self._store, self._item)
                title = voice.say("actions.title", title=shown.title or shown.who)
                return NewEvent(
                    source=source.key,
                    account=source.account,
                    id=event_id,
                    uid=event_id + grant.uid_suffix,
                    calendar=grant.calendar,
                    usual_title=title,
                )
            command = command or source.write_command
        raise Refusal("read_only", command=command)

    def _agenda(self) -> Agenda:
        now = self._runtime.clock()
        events = [merged.event for merged in events_after(self._store, now)]
        return Agenda(events, self._runtime.schedule, self._runtime.owner, now)


def write_command(runtime: Runtime, source_key: str) -> str:
    """What the owner would run to allow writes to a source. Empty if nothing would."""
    for source in runtime.sources:
        if source.key == source_key:
            return source.write_command
    return ""


def _opens(verb: Verb, proposal: Proposal) -> bool:
    """Whether a verb means a proposal. `draft` opens any that the agent prepared and nobody saw."""
    if verb == Verb.DRAFT:
        return proposal.author == Author.AGENT and not proposal.seal
    return verb.value == proposal.write.verb.value


def events_of(store: Store, grants: Grants, item: Item) -> list[Booking]:
    """An item's meetings. For any other item, the times that were booked for it."""
    occurrences = item.occurrences
    if not occurrences or item.kind == Kind.OCCASION:
        occurrences = tuple((uid, "") for uid in _booked_uids(store, item))

    found = []
    for uid, occurrence in occurrences:
        copies = store.events.copies(uid, occurrence)
        if copies:
            found.append(writable_copy(copies, grants))
    return [booking for booking in found if not booking.event.cancelled]


def _booked_uids(store: Store, item: Item) -> set[str]:
    uids = set()
    for proposal in Ledger(store).about(item.id):
        if proposal.write.verb == WriteVerb.BOOK and proposal.write.event:
            uids.add(proposal.write.event.uid)
    return uids


def names_event(store: Store, grants: Grants, item: Item, text: str) -> bool:
    """Whether the text begins with a word from the title of one of an item's events."""
    words = naming_words(text)
    if not words:
        return False
    return any(is_in_title(words[0], booking.event) for booking in events_of(store, grants, item))
