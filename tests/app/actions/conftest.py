import pytest

from hermes_proactive.app.actions.executor import execute
from hermes_proactive.app.mode import pin_owner
from hermes_proactive.executor.writers import ProviderWriter
from tests.support.myworld import serve
from tests.support.profile import Profile
from tests.support.writes import Owner, WritableGoogle


@pytest.fixture(scope="session")
def emulator():
    with serve() as url:
        yield url


@pytest.fixture
def owner(tmp_path):
    """The executor runs in this process, unless a test puts `wiring.start_executor` back."""
    quiet = {"start": "00:00", "end": "00:00"}
    profile = Profile(tmp_path, sources=[], actions={"send": True}, quiet_hours=quiet)
    with WritableGoogle() as google, profile.runtime() as runtime:
        google.link(runtime, write=True)
        pin_owner(runtime, "telegram", "4242", "4242")
        runtime.start_executor = lambda _, outbox_id: execute(
            runtime, outbox_id, ProviderWriter(runtime)
        )
        yield Owner(runtime, google, profile.sent)


@pytest.fixture
def asked(owner):
    """Item 1 is Priya's request."""
    owner.mail("a")
    owner.sync()
    return owner
