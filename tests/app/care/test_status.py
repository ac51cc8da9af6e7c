"""`status`."""

import json
import shutil
from pathlib import Path

from tests.support.profile import run_cli


def status():
    result = run_cli("status", "--json")
    return result.exit_code, {
        part["part"]: (part["state"], part["reason"])
        for part in map(json.loads, result.stdout.splitlines())
    }


def test_status_follows_the_evidence(profile, tmp_path):
    run_cli("setup", "--yes")
    code, parts = status()
    assert (code, parts["source"], parts["key"]) == (0, ("healthy", "fresh"), ("healthy", "file"))
    shutil.rmtree(tmp_path / "mail")
    profile.run("sync")
    code, parts = status()
    assert (code, parts["source"][0]) == (1, "stale")
    Path(profile.key_file).unlink()
    assert status() == (1, {"key": ("blocked", "key_missing")})
