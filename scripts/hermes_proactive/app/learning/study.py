"""What the steps of learning share."""

from datetime import datetime
from typing import Self

from hermes_proactive.adapters.store import Store
from hermes_proactive.app.messages.gather import voice_of
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.learning import Claim
from hermes_proactive.model.people import Owner
from hermes_proactive.rules.learning.claims import as_item
from hermes_proactive.rules.learning.people import find_circles
from hermes_proactive.rules.schedule import Schedule
from hermes_proactive.rules.wording.lines import show
from hermes_proactive.rules.wording.voice import Voice


class Study:
    """The owner's people at one moment, and a note of what is changed while they are studied."""

    def __init__(
        self, store: Store, schedule: Schedule, owner: Owner, voice: Voice, now: datetime
    ) -> None:
        self.store = store
        self.schedule = schedule
        self.settings = schedule.settings
        self.owner = owner
        self.voice = voice
        self.now = now
        self.today = schedule.day(now)
        self.claims = store.claims
        self.people = {person.address.email: person for person in store.people.all()}
        self.circles = find_circles(self.people.values())
        self.namesakes = find_circles(self.people.values(), by_name_alone=True)
        self.changes: list[str] = []  # for `dream --log`

    @classmethod
    def of(cls, runtime: Runtime) -> Self:
        voice = voice_of(runtime)
        return cls(runtime.store, runtime.schedule, runtime.owner, voice, runtime.clock())

    def reloaded(self) -> "Study":
        """The same moment, with the people as they are now stored."""
        return Study(self.store, self.schedule, self.owner, self.voice, self.now)

    @property
    def watching_since(self) -> datetime:
        """When the first source was first read."""
        first_reads = [health.first_at for health in self.store.health.all()]
        return min(first_reads, default=self.now)

    def save(self, claim: Claim) -> None:
        self.claims.put(claim.key, claim, claim.seen_at)

    def say(self, claim: Claim, phrase: str = "claim") -> str:
        """The phrase `dream.PHRASE` about a claim."""
        shown = show(self.voice, as_item(claim, self.schedule), None)
        return self.voice.say(f"dream.{phrase}", item=shown)
