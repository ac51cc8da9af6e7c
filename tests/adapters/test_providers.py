"""The table of providers is complete, and its grants cover only what the owner allowed."""

import subprocess
import sys
from pkgutil import resolve_name
from typing import get_args

import pytest

from hermes_proactive.adapters.providers import PROVIDERS, grants_of, has_write_access, sources_of
from hermes_proactive.cli.connections import connect
from hermes_proactive.model.home import Home
from hermes_proactive.model.settings.parsing import parse_settings
from hermes_proactive.model.settings.sources import SourceSettings
from tests.support.mail import ME, OWNER
from tests.support.needs import ROOT


def test_every_type_of_entry_has_a_row():
    entry_classes = get_args(get_args(SourceSettings)[0])
    literals = [entry.model_fields["type"].annotation for entry in entry_classes]
    assert set(PROVIDERS) == {name for literal in literals for name in get_args(literal)}


@pytest.mark.parametrize("provider", PROVIDERS.values(), ids=PROVIDERS)
def test_the_command_and_the_writer_that_a_row_names_exist(provider):
    assert provider.connect in ("", *connect.commands)
    if provider.writing:
        writer = resolve_name(provider.writing.writer)
        assert callable(writer.perform) and callable(writer.happened)


@pytest.mark.parametrize(
    ("scopes", "writable"),
    [
        ([], []),
        (["gmail.compose"], [ME]),
        (["calendar.events"], [f"Own ({ME})"]),
        (["gmail.compose", "calendar.events"], [f"Own ({ME})", ME]),
    ],
)
def test_a_grant_covers_what_its_scopes_allow_and_no_shared_calendar(scopes, writable):
    calendars = [{"id": ME, "name": "Own"}, {"id": "tom@example.org", "shared": True}]
    entry = {"type": "google", "account": ME, "calendars": calendars}
    entry |= {"write_scopes": scopes, "grant": "1f"}
    settings = parse_settings({"me": ME, "timezone": "UTC", "sources": [entry]})
    sources = sources_of(settings.sources[0], Home.current(), settings, OWNER, secrets=None)
    assert [source.label for source in sources if source.key in grants_of(settings)] == writable
    assert has_write_access(settings) == bool(scopes)


def test_the_table_loads_no_writer_and_no_client():
    code = "import sys, hermes_proactive.adapters.providers; print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT / "scripts", text=True)
    heavy = {"hermes_proactive.adapters.writers", "googleapiclient", "imapclient", "requests"}
    assert heavy.isdisjoint(output.split())
