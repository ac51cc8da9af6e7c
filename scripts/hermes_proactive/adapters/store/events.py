"""Events, as each calendar holds them."""

from datetime import datetime

from hermes_proactive.adapters.store.database import Database
from hermes_proactive.adapters.store.table import Table
from hermes_proactive.model.observations import Booking


class Events:
    """A meeting that stands in two calendars has a row for each."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._table = Table(database, "events", Booking)

    def get(self, source: str, ref: str) -> Booking | None:
        return self._table.get(_row(source, ref))

    def all(self) -> list[Booking]:
        return self._table.select("1")

    def copies(self, uid: str, occurrence: str) -> list[Booking]:
        """One meeting, from every calendar that holds it."""
        return self._table.select("meeting = ? ORDER BY id", self._meeting(uid, occurrence))

    def ending_after(self, moment: datetime) -> list[Booking]:
        return self._table.select("ends > ? ORDER BY id", moment)

    def sum_of_ends(self) -> float:
        """A number that changes when an event is added, moved or removed."""
        return float(self._db.value("SELECT total(ends) FROM events"))

    def put(self, booking: Booking) -> None:
        event = booking.event
        self._table.put(
            _row(booking.source, booking.ref),
            booking,
            source=booking.source,
            meeting=self._meeting(event.uid, event.occurrence),
            ends=event.end,
        )

    def remove(self, source: str, ref: str) -> None:
        self._table.delete("id = ?", _row(source, ref))

    def remove_source(self, source: str) -> None:
        self._table.delete("source = ?", source)

    def delete_ended_before(self, limit: datetime) -> None:
        self._table.delete("ends < ?", limit)

    def _meeting(self, uid: str, occurrence: str) -> str:
        return self._db.blind("meeting", f"{uid}\0{occurrence}")


def _row(source: str, ref: str) -> str:
    return f"{source}:{ref}"
