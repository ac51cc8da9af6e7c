import pytest

from tests.support.dovecot import running_dovecot
from tests.support.smtp import running_smtp
from tests.support.writes import Owner

pytest.register_assert_rewrite("tests.support.writer_contract")


@pytest.fixture
def owner(tmp_path):
    with Owner.at(tmp_path) as owner:
        yield owner


@pytest.fixture(scope="session")
def dovecot():
    with running_dovecot() as server:
        yield server


@pytest.fixture(scope="session")
def smtp(dovecot):
    with running_smtp(dovecot.root) as server:
        yield server
