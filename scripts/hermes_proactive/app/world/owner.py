"""Who the owner is: the addresses in the settings, and the aliases that sources have shown."""

from collections.abc import Sequence

from hermes_proactive.adapters.store import Store
from hermes_proactive.model.people import Owner
from hermes_proactive.model.settings import Settings


def owner_of(settings: Settings, aliases: Sequence[str] = ()) -> Owner:
    return Owner(
        addresses=frozenset((*settings.me, *aliases)),
        timezone=settings.timezone,
        language=settings.language,
        date_order=settings.reading.date_order,
        workdays=settings.workdays,
    )


def owner_with_aliases(store: Store, settings: Settings) -> Owner:
    return owner_of(settings, store.aliases.all())
