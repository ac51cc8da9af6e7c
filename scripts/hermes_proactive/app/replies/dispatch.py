"""Carry out one request, for the owner or the agent.

A handler is named as `MODULE:FUNCTION` of this package, so that a reply loads only its own.
"""

from collections.abc import Callable
from pkgutil import resolve_name

from hermes_proactive.app.replies.answers import tell
from hermes_proactive.app.replies.turn import Turn
from hermes_proactive.model.kinds import Kind
from hermes_proactive.model.replies import Answer, Request
from hermes_proactive.model.verbs import Verb

Handler = Callable[[Turn, Request], Answer]


def _load(name: str) -> Callable[..., Answer]:
    handler: Callable[..., Answer] = resolve_name(f"{__package__}.{name}")
    return handler


def _plain(name: str) -> Handler:
    """Run a handler with no transaction around it."""
    return lambda turn, request: _load(name)(turn, request)


def _changing(name: str) -> Handler:
    """Run a handler in one transaction, after which the gate looks again."""

    def run(turn: Turn, request: Request) -> Answer:
        handler = _load(name)
        with turn.runtime.changing():
            return handler(turn, request)

    return run


def _changing_item(name: str, *, if_memory: str = "") -> Handler:
    """The same for a verb on an item, which is read again inside the transaction.

    A `memory` item asks a question, so some verbs mean something else there.
    """

    def run(turn: Turn, request: Request) -> Answer:
        assert request.item is not None
        handler = _load(name)
        if if_memory and request.item.kind == Kind.MEMORY:
            handler = _load(if_memory)
        with turn.runtime.changing():
            item = turn.store.items.get(request.item.id)
            if item is None:
                return tell(turn.runtime, "no_item", number=request.item.number)
            return handler(turn, request, item)

    return run


def _proposal(turn: Turn, request: Request) -> Answer:
    """This may call a model or a provider, so no transaction is open around it."""
    return _load("proposals:handle")(turn.runtime, request)


def _approval(turn: Turn, request: Request) -> Answer:
    turn.history.clear()  # so that a later `undo` is not mistaken for taking back the write
    return _proposal(turn, request)


HANDLERS: dict[Verb, Handler] = {
    Verb.DONE: _changing_item("items:done", if_memory="review:keep"),
    Verb.DROP: _changing_item("items:drop", if_memory="review:drop"),
    Verb.MUTE: _changing_item("items:mute", if_memory="items:refuse"),
    Verb.SNOOZE: _changing_item("items:snooze"),
    Verb.DUE: _changing_item("due:set_due"),
    Verb.PRIORITY: _changing_item("priority:set_priority"),
    Verb.WHY: _plain("explain:why"),
    Verb.KEEP: _changing_item("items:refuse_review", if_memory="review:keep"),
    Verb.EDIT: _changing_item("items:refuse_review", if_memory="review:edit"),
    Verb.DRAFT: _proposal,
    Verb.BOOK: _proposal,
    Verb.MOVE: _proposal,
    Verb.ACCEPT: _proposal,
    Verb.DECLINE: _proposal,
    Verb.REMOVE: _proposal,
    Verb.CANCEL: _proposal,
    Verb.LIST: _plain("inbox:show_open"),
    Verb.TODAY: _plain("day:today"),
    Verb.TOMORROW: _plain("day:tomorrow"),
    Verb.HELP: _plain("explain:show_help"),
    Verb.ADD: _changing("reminders:add"),
    Verb.UNDO: _changing("undo:undo"),
    Verb.ON: _changing("mode:turn_on"),
    Verb.PAUSE: _changing("mode:pause"),
    Verb.RESUME: _changing("mode:resume"),
    Verb.TIMEZONE: _changing("timezone:show_or_change"),
    Verb.MORE: _changing("inbox:more"),
    Verb.CLEAR: _changing("items:clear_backlog"),
    Verb.SLEEP: _plain("sleep:switch"),
    Verb.GO: _approval,
}


def perform(turn: Turn, request: Request) -> Answer:
    """Do what the request asks. The caller has checked who may ask for it."""
    handler = HANDLERS[request.verb]
    return handler(turn, request)
