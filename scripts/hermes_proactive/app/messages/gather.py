"""Fetch what the pure wording needs: the owner's own phrases, and the people behind an item."""

from functools import partial

from hermes_proactive.adapters.own_templates import own_phrases
from hermes_proactive.adapters.store import Store
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.app.world.owner import owner_of
from hermes_proactive.model.events import Event
from hermes_proactive.model.items import Item
from hermes_proactive.model.people import Address
from hermes_proactive.rules.addresses import is_colleague
from hermes_proactive.rules.wording import titles
from hermes_proactive.rules.wording.lines import show
from hermes_proactive.rules.wording.names import Names
from hermes_proactive.rules.wording.shown import Shown
from hermes_proactive.rules.wording.voice import Voice


def voice_of(runtime: Runtime) -> Voice:
    """The voice for this moment, with the owner's own phrases."""
    overrides = own_phrases(runtime.home.templates, runtime.settings.language)
    return Voice(runtime.schedule, runtime.clock(), overrides, names_in(runtime.store))


def names_in(store: Store) -> Names:
    return Names(
        known=lambda: [person.address for person in store.people.all() if person.known],
        current=lambda: [item.person for item in store.items.open() if item.person],
    )


def show_stored(voice: Voice, store: Store, item: Item, *, unsure: bool = False) -> Shown:
    """An item as its phrases see it, given what the store knows of its people."""
    person = store.person_of(item)
    return show(voice, item, person, unsure=unsure, is_known=partial(is_known, voice, store))


def event_title(voice: Voice, store: Store, event: Event) -> str:
    """What to call an event in a message. A stranger's title is replaced by our own words."""
    return titles.event_title(voice, event.title, event.organizer, partial(is_known, voice, store))


def is_known(voice: Voice, store: Store, address: Address) -> bool:
    """Whether the titles of somebody's invitations may be repeated."""
    if is_colleague(address.email, owner_of(voice.schedule.settings)):
        return True
    person = store.people.get(address.email)
    return person is not None and person.known
