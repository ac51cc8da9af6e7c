from functools import partial

import pytest

from tests.support.programs import write_program


@pytest.fixture
def program(tmp_path, monkeypatch):
	"""Write a Python program into the only folder on PATH."""
	monkeypatch.setenv("PATH", str(tmp_path / "bin"))
	return partial(write_program, tmp_path / "bin")
