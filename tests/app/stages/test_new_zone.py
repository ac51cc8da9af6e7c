"""A change of the owner's zone must not make a calendar forget what it has given."""

from hermes_proactive.app.world.calendar import events_after
from tests.support.mail import ics, vevent
from tests.support.profile import Profile


def test_an_event_deleted_just_before_a_change_of_zone_is_gone(tmp_path):
    path = tmp_path / "work.ics"
    path.write_bytes(ics(vevent("kept"), vevent("deleted")))
    profile = Profile(tmp_path, sources=[{"type": "calendar", "path": str(path)}])
    profile.run("sync")
    path.write_bytes(ics(vevent("kept")))
    config = profile.home.config
    config.write_text(config.read_text().replace("Europe/Berlin", "Asia/Seoul"))
    profile.run("sync")
    with profile.runtime() as runtime:
        events = events_after(runtime.store, profile.now)
    assert [merged.event.uid for merged in events] == ["kept"]
