"""Commands for every day: what is open and why, and what was written in the owner's name."""

from dataclasses import asdict

import click
from click import argument, echo

from hermes_proactive.adapters.store import Store
from hermes_proactive.app import mode
from hermes_proactive.app.actions.ledger import Ledger
from hermes_proactive.app.messages.explain import explain_item, explain_silence
from hermes_proactive.app.messages.gather import show_stored, voice_of
from hermes_proactive.app.replies.inbox import Section, inbox, sections
from hermes_proactive.chat.agent import act
from hermes_proactive.cli.common import cli, emit, json_option, profile
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.items import Item
from hermes_proactive.model.verbs import VERBS, Verb
from hermes_proactive.rules.wording.lines import summary

ITEM_VERBS = (
    Verb.DONE,
    Verb.DROP,
    Verb.SNOOZE,
    Verb.DUE,
    Verb.PRIORITY,
    Verb.TODAY,
    Verb.TOMORROW,
    Verb.ADD,
    Verb.UNDO,
)


@cli.command()
@json_option
def list_command(as_json: bool) -> None:
    """Show what is open, by section, oldest first."""
    with profile() as runtime:
        if not as_json:
            echo("\n".join(inbox(runtime, limit=None).parts))
            return
        voice = voice_of(runtime)
        for section, items in sections(runtime).items():
            for item in items:
                shown = show_stored(voice, runtime.store, item)
                emit(_item_fields(item, summary(voice, shown), section))


def _item_fields(item: Item, text: str, section: Section) -> dict[str, object]:
    due = item.due or item.happens_at
    return {
        "number": item.number,
        "kind": item.kind,
        "state": item.state,
        "about": item.about,
        "due": due and due.isoformat(),
        "summary": text,
        "section": section,
    }


@cli.command()
@argument("number", type=int, required=False)
@json_option
def why(number: int | None, as_json: bool) -> None:
    """Explain an item, or without a number, why it has been quiet."""
    with profile() as runtime:
        if number is None:
            text = explain_silence(runtime)
            decisions = []
        else:
            item = runtime.store.items.by_number(number)
            if item is None:
                raise Problem("no_such_item", number=number)
            text = explain_item(runtime, item, quote=False)  # the agent may be who asks
            decisions = _decisions_about(runtime.store, item)
    if as_json:
        emit({"number": number, "text": text, "decisions": decisions})
    else:
        emit(text)


def _decisions_about(store: Store, item: Item) -> list[dict[str, str]]:
    decisions = []
    for logged in store.decisions.about(item.id):
        decisions.append({"at": logged.at.isoformat(), "reason": logged.decision.reason})
    return decisions


@cli.command("item")
@argument("verb", type=click.Choice([verb.value for verb in ITEM_VERBS]))
@argument("words", nargs=-1)
def item_command(verb: str, words: tuple[str, ...]) -> None:
    """As the agent: done, drop or priority N; snooze or due N WHEN; today; add TEXT; undo."""
    number = ""
    if words and VERBS[Verb(verb)].takes_item:
        number = words[0]
        words = words[1:]
    text = " ".join(words).strip()
    with profile() as runtime:
        echo(act(runtime, verb, number, text))


@cli.command()
@json_option
def audit(as_json: bool) -> None:
    """Show and verify who proposed, approved and made each write."""
    with profile() as runtime:
        steps, first_broken = Ledger(runtime.store).trail()
    for step in steps:
        if as_json:
            emit(asdict(step))
        else:
            write = f"item {step.number} v{step.version} {step.verb}"
            emit(f"{step.at}  {write}: {step.step} ({step.actor})")
    if first_broken:
        raise Problem("audit_broken", step=first_broken)
    echo(f"The trail is whole: {len(steps)} steps.", err=as_json)


@cli.command()
def activate() -> None:
    """Leave shadow and start sending."""
    with profile() as runtime:
        if mode.activate(runtime):
            echo(f"On. Messages go to {runtime.settings.channel}.")
        else:
            echo("It was already on.")
