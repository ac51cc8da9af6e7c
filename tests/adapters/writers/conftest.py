import pytest

from tests.support.writes import Owner

pytest.register_assert_rewrite("tests.support.writer_contract")


@pytest.fixture
def owner(tmp_path):
    with Owner.at(tmp_path) as owner:
        yield owner
