"""What the steps of one pass share, and their questions to the store."""

from datetime import date, datetime
from typing import cast

from hermes_proactive.adapters.store import Store
from hermes_proactive.adapters.store.database import moment
from hermes_proactive.adapters.store.observations import Kept
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.items import Item
from hermes_proactive.model.learning import Claim, Habit, Progress
from hermes_proactive.rules.learning.claims import as_item
from hermes_proactive.rules.learning.people import find_circles
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.wording.compose import voice_of
from hermes_proactive.rules.wording.lines import show


def progress_now(store: Store, today: date) -> Progress:
    sql = (
        "SELECT (SELECT ifnull(max(rowid), 0) FROM letters), "
        "(SELECT ifnull(max(id), 0) FROM revisions WHERE actor IN ('owner', 'agent')), (SELECT total(ends) FROM events)"
    )
    return Progress(today, *store.execute(sql).fetchone())


def letters_after(store: Store, row: int, since: float) -> list[Kept]:
    return store.letters.table.select("rowid > ? OR at > ? ORDER BY +at", row, since)


def episodes(store: Store, since: datetime) -> list[tuple[Item, datetime | None]]:
    """Each episode of an item as it last stood, so that what was undone is gone, and when it was first said."""
    sql = "SELECT item, CAST(beat AS INT), min(at) FROM marks WHERE state = 'sent' GROUP BY 1, 2"
    said = {(item, episode): moment(at) for item, episode, at in store.execute(sql)}
    revisions = store.items.revision_table.select("at > ? ORDER BY id", since)
    last = {(revision.item.id, revision.item.episode): revision.item for revision in revisions}
    return [(item, said.get(episode)) for episode, item in last.items()]


def really_closed_at(store: Store, item: Item) -> datetime | None:
    """A mail settled it when it was sent, however late it was read."""
    if item.closed_by != "source" or not item.last_at:
        return item.closed_at
    sent = store.value(
        "SELECT min(at) FROM letters WHERE thread = ? AND at > ?", item.thread, item.last_at
    )
    return moment(sent) if sent else item.closed_at


class Study:
    def __init__(self, runtime: Runtime) -> None:
        self.runtime, self.store, self.settings = runtime, runtime.store, runtime.settings
        self.schedule, self.now = Schedule(self.settings), runtime.clock()
        self.today = self.schedule.day(self.now)
        self.started = min(
            (health.first_at for health in self.store.health.all()), default=self.now
        )
        self.claims = self.store.shelf("claim", cast("type[Claim]", Claim))
        self.habits = self.store.shelf("habit", Habit)
        self.people = {person.address.email: person for person in self.store.people.all()}
        self.circles = find_circles(self.people.values())
        self.namesakes = find_circles(self.people.values(), by_name_alone=True)
        self.changes: list[str] = []

    def save(self, claim: Claim) -> None:
        self.claims.put(claim.key, claim, claim.seen_at)

    def say(self, claim: Claim, block: str = "claim") -> str:
        voice = voice_of(self.runtime)
        return voice.say(f"dream.{block}", item=show(voice, as_item(claim, self.schedule), None))
