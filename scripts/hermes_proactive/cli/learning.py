"""Commands for what has been learned: `memory` and `dream`."""

from click import argument, echo, option

from hermes_proactive.app.learning import memory
from hermes_proactive.app.learning.passes import run_pass
from hermes_proactive.app.learning.projection import project
from hermes_proactive.app.learning.study import Study
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.cli.common import cli, emit, json_option, profile
from hermes_proactive.model.learning import Pass
from hermes_proactive.model.verbs import Verb

_UNMUTE = "unmute"
_CHANGING_WORDS = (Verb.KEEP, Verb.DROP, Verb.EDIT, _UNMUTE)


@cli.command("memory")
@argument("words", nargs=-1, metavar="[WORDS | keep ID | drop ID | edit ID TEXT | unmute ADDRESS]")
@json_option
def memory_command(words: tuple[str, ...], as_json: bool) -> None:
    """List, search or change what is known."""
    with profile() as runtime:
        if len(words) > 1 and words[0] in _CHANGING_WORDS:
            verb, target, *text = words
            _change(runtime, verb, target.lower(), " ".join(text))
            words = (target,)  # then show what was changed
        if not project(runtime, patient=True):
            echo("Hermes took no entry: its memory is full, or it was not found.", err=True)
        rows = list(memory.rows(Study.of(runtime)))

    found = [row for row in rows if _has_all(row.line, words)]
    for row in found:
        if as_json:
            emit(row.fields)
        else:
            emit(row.line)
    if not found and not as_json:
        echo("Nothing is known.")


def _change(runtime: Runtime, verb: str, target: str, text: str) -> None:
    if verb == _UNMUTE:
        memory.unmute(runtime, target)
    else:
        memory.change(runtime, Verb(verb), target, text)


def _has_all(line: str, words: tuple[str, ...]) -> bool:
    return all(word.casefold() in line.casefold() for word in words)


@cli.command()
@option("--dry-run", is_flag=True, help="Change nothing.")
@option("--log", is_flag=True, help="Show earlier passes.")
@json_option
def dream(dry_run: bool, log: bool, as_json: bool) -> None:
    """Do the learning that is due, and say what changed and why."""
    with profile() as runtime:
        if log:
            entries = runtime.store.dream_log.all()
            if_none = "No pass has run yet."
        else:
            entries = []
            entry = run_pass(runtime, dry_run=dry_run)
            if entry:
                entries.append(entry)
            if_none = "Nothing is due."
    for entry in entries:
        _print_pass(entry, as_json=as_json)
    if not entries and not as_json:
        echo(if_none)


def _print_pass(entry: Pass, *, as_json: bool) -> None:
    if as_json:
        emit({"at": entry.at.isoformat(), "name": entry.name, "changes": entry.changes})
    else:
        emit("\n  ".join(entry.lines()))
