"""Failures that the owner can act on, and the one place that words them. Standard library only."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from hermes_proactive.model.languages import ENGLISH, language_folder, read_table


class Explanation(NamedTuple):
    """A problem in words."""

    cause: str
    fix: str

    def __str__(self) -> str:
        return f"{self.cause} {self.fix}".strip()


class Joined(tuple[object, ...]):
    """One fact made of several, such as problems, that are each worded and then joined."""

    __slots__ = ()

    def __str__(self) -> str:
        return str(_as_text(self, ENGLISH))


class Problem(Exception):
    """Something the owner must hear about: what happened, and what to do next.

    `name` is an entry of `templates/languages/en/errors`, and `facts` fill its gaps. A name is a
    code, or `CODE-VARIANT` where one code has several wordings. The code is stable and impersonal,
    so it may be logged. The facts are for the owner's eyes.
    """

    def __init__(self, name: str, /, **facts: object) -> None:
        super().__init__(name)
        self.name = name
        self.code = name.partition("-")[0]
        self.facts = facts

    def explain(self, language: str = ENGLISH) -> Explanation:
        """The cause and the fix, in English where the language has no entry."""
        entry = catalogue(language).get(self.name) or catalogue(ENGLISH)[self.name]
        facts = {name: _as_text(fact, language) for name, fact in self.facts.items()}
        cause = entry["cause"].format_map(facts)
        fix = entry.get("fix", "").format_map(facts)
        return Explanation(cause=cause, fix=fix)

    @property
    def cause(self) -> str:
        return self.explain().cause

    @property
    def fix(self) -> str:
        return self.explain().fix

    def __str__(self) -> str:
        return str(self.explain())


class SourceProblem(Problem):
    """A source could not be read to the end. It is stale, never empty."""

    def __init__(
        self,
        name: str,
        /,
        *,
        needs_login: bool = False,
        retry_after: float = 0,
        label: str = "",
        **facts: object,
    ) -> None:
        super().__init__(name, **facts)
        self.needs_login = needs_login
        self.retry_after = retry_after  # seconds in which the source must be left alone
        self.label = label  # what has failed, where that is more than this source


@cache
def catalogue(language: str) -> Mapping[str, Mapping[str, str]]:
    """The cause and the fix of every problem that a language words, by name."""
    entries: dict[str, Mapping[str, str]] = {}
    for path in sorted((language_folder(language) / "errors").glob("*.toml")):
        entries.update(read_table(path))
    return entries


def _as_text(fact: object, language: str) -> object:
    """A fact may be another problem, which is then worded in the same language."""
    if isinstance(fact, Problem):
        return str(fact.explain(language))
    if isinstance(fact, Joined):
        return " ".join(str(_as_text(part, language)) for part in fact)
    return fact
