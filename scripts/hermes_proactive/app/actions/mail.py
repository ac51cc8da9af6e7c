"""Plan a reply. Recipients, thread and account come from the headers; a model gives at most the body."""

import re

from jinja2 import Template

from hermes_proactive.app.actions.approval import grant_for
from hermes_proactive.app.actions.ledger import Refusal
from hermes_proactive.app.actions.preview import person, showable, tame
from hermes_proactive.app.messages.gather import show_stored, voice_of
from hermes_proactive.app.messages.polish import consult
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.items import Item
from hermes_proactive.model.people import Address
from hermes_proactive.model.proposals import Write
from hermes_proactive.model.shipped import TEMPLATES
from hermes_proactive.rules.reading import bare_subject

_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^{|}~-]+@[\w.-]+", re.ASCII)
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}>")


def plan_reply(runtime: Runtime, item: Item, body: str) -> Write:
    """To everyone on the last mail that the item's person took part in; after the owner's own, to its recipients."""
    thread, me = runtime.store.letters.in_thread(item.thread or 0), runtime.owner.addresses
    written = [one for one in thread if one.copies and one.letter.origin == "person"]
    if not written or not item.person:
        raise Refusal("unfit", verb={"conflict": "move", "invite": "accept"}.get(item.kind, "book"))

    def others(people: tuple[Address, ...]) -> dict[str, Address]:
        return {one.email: person(one) for one in people if one.email not in me}

    theirs = [
        one
        for one in written
        if item.person.email
        in others((one.letter.envelope.sender, *one.letter.envelope.to, *one.letter.envelope.cc))
    ]
    last = (theirs or written)[-1]
    mail = last.letter.envelope
    copy = max(last.copies, key=lambda one: bool(grant_for(runtime, one.source)))
    mine = mail.sender.email in me
    to = (
        (others(mail.to) or others(mail.cc))
        if mine
        else (others(mail.reply_to) or others((mail.sender,)))
    )
    cc = [one for email, one in others(mail.to + mail.cc).items() if email not in to]
    if not to or not all(_ADDRESS.fullmatch(one.email) for one in (*to.values(), *cc)):
        raise Refusal("unshowable")
    return Write(
        verb="send" if runtime.settings.actions.send else "save",
        account=copy.account,
        source=copy.source,
        handle=copy.handle,
        title=f"Re: {tame(bare_subject(mail.subject))}".strip(),
        sender=Address(copy.account, _own_name(runtime, copy.account)),
        to=tuple(to.values()),
        cc=tuple(cc),
        body=body,
        parents=tuple(filter(_MESSAGE_ID.fullmatch, (*mail.parents[-19:], mail.message_id))),
        thread=tuple(one.letter.envelope.message_id for one in thread),
    )


def _own_name(runtime: Runtime, account: str) -> str:
    senders = (one.letter.envelope.sender for one in runtime.store.letters.latest(300))
    return next((person(sender).name for sender in senders if sender.email == account), "")


def suggest(runtime: Runtime, item: Item) -> tuple[str, str]:
    """A body, and its author."""
    voice = voice_of(runtime)
    shown = show_stored(voice, runtime.store, item)
    if model := runtime.open_model(runtime):
        prompt = Template((TEMPLATES / "prompts" / "draft.j2").read_text("utf-8"))
        if body := consult(
            runtime, model, prompt.render(item=shown, language=runtime.settings.language), showable
        ):
            return body, "model"
    return voice.say(
        "actions.body", kind=item.kind, who="" if "@" in shown.who else shown.who
    ), "owner"
