import pytest

from tests.support.myworld import serve
from tests.support.writes import GoogleOwner, WritableGoogle


@pytest.fixture(scope="session")
def emulator():
    with serve() as url:
        yield url


@pytest.fixture
def owner(tmp_path):
    with WritableGoogle() as google, GoogleOwner.at(tmp_path) as owner:
        owner.link(google)
        yield owner


@pytest.fixture
def asked(owner):
    """Item 1 is Priya's request."""
    owner.mail("a")
    owner.sync()
    return owner
