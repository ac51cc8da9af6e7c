"""Secrets in stand-ins for the keyrings of Windows and macOS."""

from itertools import product
from types import SimpleNamespace

import keyring
import pytest

from hermes_proactive.adapters.secrets import KEYRING, KeyringSecrets, wipe
from hermes_proactive.model.errors import Problem


class SmallKeyring(dict):
    """Has the size limit of Windows, and deletes before it adds, as on macOS."""

    writes_left = float("inf")
    persist = "enterprise"

    def set_password(self, _service, name, value):
        self.pop(name, None)
        self.writes_left -= 1
        if self.writes_left < 0 or len(value.encode("utf-16-le")) > 2560:
            raise OSError("The stub received bad data")
        self[name] = value


@pytest.fixture
def entries(monkeypatch):
    entries = SmallKeyring()
    monkeypatch.setattr(keyring, "get_keyring", lambda: entries)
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


@pytest.mark.parametrize("length", [1, 500])
def test_crashes_while_replacing_one_leave_a_whole_value_that_can_be_wiped(entries, length):
    secrets = KeyringSecrets("p")
    values = [word * length for word in ("old", "new", "end")]
    for crashes in product(range(6), repeat=2):
        secrets.set("token", values[0])
        for value, entries.writes_left in zip(values[1:], crashes, strict=True):
            before = secrets.get("token")
            try:
                secrets.set("token", value)
            except Problem:
                assert secrets.get("token") in (before, value)
            else:
                assert secrets.get("token") == value
        entries.writes_left = float("inf")
        wipe(KEYRING, "p")
        assert entries == {}


@pytest.mark.parametrize("chained", [False, True])
def test_windows_is_told_not_to_let_them_roam(entries, monkeypatch, chained):
    if chained:
        chain = SimpleNamespace(backends=[object(), entries])
        monkeypatch.setattr(keyring, "get_keyring", lambda: chain)
    entries["p/key"] = "from before"
    secrets = KeyringSecrets("p")
    secrets.set("token", "new")
    assert (entries.persist, secrets.get("key")) == ("local machine", "from before")
