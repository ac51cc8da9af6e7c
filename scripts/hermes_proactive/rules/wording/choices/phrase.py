"""A phrase that is being said, as its template or its choosing function sees it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from hermes_proactive.rules.wording.neutral import Worded
from hermes_proactive.rules.wording.shown import Shown


class Phrase:
    """A phrase's name and values, and the means to say other phrases with the same values."""

    def __init__(
        self,
        name: str,
        given: Mapping[str, Any],
        *,
        language: str,
        speak: Callable[..., Worded],
    ) -> None:
        self.name = name
        self.language = language
        self._given = given
        self._speak = speak
        self.values: dict[str, Any] = {}
        if "item" in given:
            self.values.update(vars(given["item"]))
        self.values.update(given)

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    @property
    def item(self) -> Shown:
        """The item, where a value given under the name of a field stands in for that field."""
        item: Shown = self.values["item"]
        return Shown(**{field: self.values[field] for field in vars(item)})

    def say(self, other: str, /, **more: object) -> Worded:
        """Another phrase: `NAME` in the same topic, or any `TOPIC.NAME`."""
        if "." not in other:
            topic = self.name.partition(".")[0]
            other = f"{topic}.{other}"
        return self._speak(other, **{**self._given, **more})

    def variant(self, variant: str, /, **more: object) -> Worded:
        """One of this phrase's own sentences, `NAME-VARIANT`."""
        return self.say(f"{self.name}-{variant}", **more)


Choices = Mapping[str, Callable[[Phrase], str]]


def one_a_line(lines: Iterable[str]) -> Worded:
    """Lines that are already worded, joined. Empty ones are left out."""
    return Worded("\n".join(line for line in lines if line))
