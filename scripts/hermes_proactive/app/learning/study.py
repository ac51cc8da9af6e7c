"""What the steps of one pass share, and their questions to the store."""

from datetime import datetime

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.messages.gather import voice_of
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.items import Item
from hermes_proactive.model.learning import Claim
from hermes_proactive.rules.learning.claims import as_item
from hermes_proactive.rules.learning.people import find_circles
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.wording.lines import show


def episodes(store: Store, since: datetime) -> list[tuple[Item, datetime | None]]:
    """Each episode of an item as it last stood, so that what was undone is gone, and when it was first said."""
    said = store.outbox.first_sent()
    revisions = store.items.revisions_after(since)
    last = {(revision.item.id, revision.item.episode): revision.item for revision in revisions}
    return [(item, said.get(episode)) for episode, item in last.items()]


def really_closed_at(store: Store, item: Item) -> datetime | None:
    """A mail settled it when it was sent, however late it was read."""
    if item.closed_by != "source" or not item.last_at:
        return item.closed_at
    return store.letters.next_sent_at(item.thread, item.last_at) or item.closed_at


class Study:
    def __init__(self, runtime: Runtime) -> None:
        self.runtime, self.store, self.settings = runtime, runtime.store, runtime.settings
        self.schedule, self.now = Schedule(self.settings), runtime.clock()
        self.today = self.schedule.day(self.now)
        self.started = min(
            (health.first_at for health in self.store.health.all()), default=self.now
        )
        self.claims = self.store.claims
        self.habits = self.store.habits
        self.people = {person.address.email: person for person in self.store.people.all()}
        self.circles = find_circles(self.people.values())
        self.namesakes = find_circles(self.people.values(), by_name_alone=True)
        self.changes: list[str] = []

    def save(self, claim: Claim) -> None:
        self.claims.put(claim.key, claim, claim.seen_at)

    def say(self, claim: Claim, block: str = "claim") -> str:
        voice = voice_of(self.runtime)
        return voice.say(f"dream.{block}", item=show(voice, as_item(claim, self.schedule), None))
