"""A folder of .ics files keeps the contract."""

import pytest

from hermes_proactive.adapters.sources.files.source import calendar_files
from tests.support.calendar_contract import CalendarSourceContract
from tests.support.mail import ME, OWNER


class Folder:
    def __init__(self, path):
        self.path = path
        path.mkdir()

    def source(self):
        return calendar_files(self.path, ME, OWNER, 8)

    def put(self, name, content):
        (self.path / f"{name}.ics").write_bytes(content)

    def delete(self, name):
        (self.path / f"{name}.ics").unlink()

    def break_source(self):
        self.path.rename(self.path.with_name("away"))

    def mend_source(self):
        self.path.with_name("away").rename(self.path)


class TestFolder(CalendarSourceContract):
    @pytest.fixture
    def driver(self, tmp_path):
        return Folder(tmp_path / "calendars")
