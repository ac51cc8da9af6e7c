"""A secret of any length fits a keyring with the limit of Windows."""

from itertools import count

import keyring
import pytest

from hermes_proactive.adapters.secrets import KEYRING, KeyringSecrets, wipe
from hermes_proactive.model.errors import Problem


class SmallKeyring(dict):
    writes_left = float("inf")

    def set_password(self, _service, name, value):
        self.writes_left -= 1
        if self.writes_left < 0 or len(value.encode("utf-16-le")) > 2560:
            raise OSError("The stub received bad data")
        self[name] = value


@pytest.fixture
def entries(monkeypatch):
    entries = SmallKeyring()
    monkeypatch.setattr(keyring, "set_password", entries.set_password)
    monkeypatch.setattr(keyring, "get_password", lambda _, name: entries.get(name))
    monkeypatch.setattr(keyring, "delete_password", lambda _, name: entries.pop(name))
    return entries


def test_long_secrets_and_many_names_come_back_and_are_all_wiped(entries):
    secrets = KeyringSecrets("p")
    for value in ("a" * 6000, "😀" * 1300, "short", "b" * 1281, "c" * 1200):
        secrets.set("token", value)
        assert secrets.get("token") == value
    for number in range(60):
        secrets.set(f"outlook-write-{number:016}", "x")
    wipe(KEYRING, "p")
    assert entries == {}


def test_a_crash_while_replacing_one_leaves_the_old_one_whole(entries):
    secrets = KeyringSecrets("p")
    secrets.set("token", "old" * 1000)
    for writes in count():
        entries.writes_left = writes
        try:
            secrets.set("token", "new" * 1500)
        except Problem:
            assert secrets.get("token") == "old" * 1000
        else:
            break
    assert secrets.get("token") == "new" * 1500
