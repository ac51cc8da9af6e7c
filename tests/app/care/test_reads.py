"""A command that only shows something writes nothing."""

from contextlib import closing

import pytest

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.adapters.store.database import connect
from tests.support.profile import run_cli


def dump(profile):
    with closing(connect(profile.home.store)) as connection:
        return list(connection.iterdump())


@pytest.mark.parametrize(
    ("command", "shows"),
    [
        ("list", "Priya"),
        ("list --json", "Priya"),
        ("why", "item"),
        ("why 1", "marmalade"),
        ("status", "healthy"),
        ("forget priya@example.org", "would forget"),
    ],
)
def test_it_leaves_the_store_as_it_was_and_waits_for_no_writer(profile, command, shows):
    update_settings(profile.home.config, {"nudges_per_day": 2})  # which a job would record
    before = dump(profile)
    with profile.runtime() as writer, writer.store.transaction():
        assert shows in run_cli(*command.split()).output
    assert dump(profile) == before
