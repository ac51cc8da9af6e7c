"""The group that every command joins, and what several of them share."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import click
from click import ClickException, echo, option

from hermes_proactive import __version__
from hermes_proactive.app.runtime import Runtime
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.wiring import open_runtime


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except Problem as problem:
            raise ClickException(str(problem)) from problem
        except BrokenPipeError:
            raise
        except OSError as error:
            raise ClickException(
                f"{error.strerror or error}: {error.filename or ''}".rstrip(": ")
            ) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="hermes-proactive")
def cli() -> None:
    """Notices what you are about to drop, and tells you once. Start with `demo`."""


json_option = option("--json", "as_json", is_flag=True, help="Print JSON Lines and nothing else.")


def emit(line: Mapping[str, object] | str) -> None:
    """Fields as a line of JSON, and text as it is."""
    echo(line if isinstance(line, str) else json.dumps(line, ensure_ascii=False))


def warn(text: str) -> None:
    echo(f"Warning: {text}", err=True)


@contextmanager
def profile() -> Iterator[Runtime]:
    with open_runtime(Home.current()) as runtime:
        if runtime.settings_problem:
            warn(f"{runtime.settings_problem} The last good settings are in force.")
        yield runtime


def ask_secret(prompt: str, *, twice: bool = False) -> str:
    """From the terminal, or else one line of standard input; never an argument, which other users can see."""
    typed = sys.stdin.isatty()
    secret: str = (
        click.prompt(prompt, hide_input=True, confirmation_prompt=twice)
        if typed
        else sys.stdin.readline()
    )
    if not (secret := secret.lstrip("\ufeff").strip()):
        raise click.UsageError(f"{prompt} is missing: give it on standard input.")
    return secret
