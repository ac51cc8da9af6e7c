"""Commands that show how a profile is doing."""

from contextlib import suppress
from dataclasses import asdict
from functools import partial

import click
from click import ClickException, echo, option

from hermes_proactive import __version__
from hermes_proactive.adapters.profile import own_binding
from hermes_proactive.app.care import health
from hermes_proactive.cli.common import cli, emit, json_option
from hermes_proactive.dashboard.server import Dashboard
from hermes_proactive.dashboard.view import look
from hermes_proactive.install.doctor import examine
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.home import Home
from hermes_proactive.model.status import Part
from hermes_proactive.rules.wording.neutral import visible
from hermes_proactive.wiring import open_runtime

_PART_WIDTH = 11
_STATE_WIDTH = 10


@cli.command()
@json_option
def status(as_json: bool) -> None:
    """Show how each part is doing. Exits 1 if a required one is not healthy."""
    parts = _parts_of(Home.current())
    for part in parts:
        if as_json:
            emit(asdict(part))
        else:
            _print_part(part)
    failures = [f"{part.part}: {part.reason}. {part.fix}" for part in parts if part.failing]
    if failures:
        raise ClickException(visible(" ".join(failures)))


def _parts_of(home: Home) -> list[Part]:
    """A store that does not open is a finding here, not an error."""
    try:
        with open_runtime(home) as runtime:
            return health.parts(runtime)
    except Problem as problem:
        return [health.unopened(problem)]


def _print_part(part: Part) -> None:
    state = click.style(part.state.ljust(_STATE_WIDTH), fg=_colour(part))
    reason = visible(f"{part.reason} {part.name}")
    echo(part.part.ljust(_PART_WIDTH) + state + reason)
    advice = visible(f"{part.detail} {part.fix}")
    if advice:
        indent = " " * (_PART_WIDTH + _STATE_WIDTH)
        echo(indent + advice)


def _colour(part: Part) -> str | None:
    if part.is_healthy:
        return "green"
    if part.required:
        return "red"
    return None


@cli.command()
@option("--send", is_flag=True, help="Also send a test message.")
def doctor(send: bool) -> None:
    """Try each part for real, and name the fix for what fails. The output is safe to paste."""
    echo(f"hermes-proactive {__version__}")
    exit_code = 0
    for part in examine(Home.current(), send=send):
        echo(_doctors_line(part))
        if part.failing:
            exit_code = 1
    raise SystemExit(exit_code)


def _doctors_line(part: Part) -> str:
    if part.is_healthy:
        verdict = "ok"
    elif part.required:
        verdict = "FAIL"
    else:
        verdict = "warn"
    line = f"{verdict:5}{part.part}"
    if part.reason:
        line += f": {part.reason}"
    if part.fix:
        line += f". {part.fix}"
    return line


@cli.command()
@option("--port", type=click.IntRange(0, 65535), default=0, help="By default, a free one.")
@option("--reveal", is_flag=True, help="Show names, subjects and messages.")
def dashboard(port: int, reveal: bool) -> None:
    """Serve a read-only page to this machine, until Ctrl+C."""
    home = Home.current()
    own_binding(home)  # so that a missing profile is reported here, and not in the browser
    with Dashboard(port, partial(look, home, reveal)) as server, suppress(KeyboardInterrupt):
        echo(f"http://127.0.0.1:{server.server_port}{server.page_path}")
        echo(f"One-time code: {server.code[:4]}-{server.code[4:]}")
        server.serve_forever()
