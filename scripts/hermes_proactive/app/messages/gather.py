"""Fetch what the pure wording needs: the owner's own phrases, and the person behind an item."""

from hermes_proactive.adapters.own_templates import own_phrases
from hermes_proactive.adapters.store import Store
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.items import Item
from hermes_proactive.rules.wording.lines import show
from hermes_proactive.rules.wording.shown import Shown
from hermes_proactive.rules.wording.voice import Voice


def voice_of(runtime: Runtime) -> Voice:
    """The voice for this moment, with the owner's own phrases."""
    overrides = own_phrases(runtime.home.templates, runtime.settings.language)
    return Voice(runtime.schedule, runtime.clock(), overrides)


def show_stored(voice: Voice, store: Store, item: Item, *, unsure: bool = False) -> Shown:
    """An item as its phrases see it, given what the store knows of its person."""
    return show(voice, item, store.person_of(item), unsure=unsure)
