"""Every kind of write against myworld, which others wrote."""

from datetime import UTC, datetime, timedelta

import pytest

from hermes_proactive.adapters.config_file import update_settings
from hermes_proactive.executor.writers import ProviderWriter
from tests.support.mail import raw_mail
from tests.support.myworld import EVENTS, GMAIL, World
from tests.support.writes import link_world

pytestmark = [pytest.mark.actions, pytest.mark.xdist_group("writes")]


def test_each_write_is_accepted_and_can_be_found_by_reading(owner, emulator):
    now = datetime.now(UTC)
    world = World(emulator, now=now)
    link_world(world, owner.runtime)
    world.add(raw_mail("a", "Could you send me the quote?", sent_at=now - timedelta(hours=1)))
    owner.sync()
    for text in (
        f"book 1 {now + timedelta(3):%A} 12:00",
        "move 1 15:00",
        "remove 1",
        "draft 1 Voilà.",
        "draft 1 Sent.",
    ):
        update_settings(owner.runtime.home.config, {"actions.send": "Sent" in text})
        owner.runtime.load_settings()
        assert owner.do(text).startswith("Done"), text
        assert ProviderWriter(owner.runtime).happened(owner.runtime.store.proposals.all()[-1]), text
    assert not world.call("GET", EVENTS).get("items")
    assert len(world.call("GET", f"{GMAIL}/drafts")["drafts"]) == 1
    assert len(world.call("GET", f"{GMAIL}/threads")["threads"]) == 1
