"""What was disconnected or forgotten stays in no backup, and in nothing that cron has kept."""

import pytest

from hermes_proactive.app.care.backups import restore
from tests.support.profile import run_cli


@pytest.mark.parametrize("command", ["disconnect", "forget"])
def test_no_copy_is_left(profile, tmp_path, command):
    home = profile.home
    profile.run("dream")
    restore(home, next(home.backups.iterdir()), profile.now)
    printed = {}
    for job in ("proactive-deliver", "their-own-job"):
        printed[job] = home.root / "cron" / "output" / job[-6:] / "2027-03-01_09-00-00.md"
        printed[job].parent.mkdir(parents=True)
        printed[job].write_text(f"# Cron Job: {job}\n\nPriya asked for the marmalade")

    whom = {"disconnect": [tmp_path / "mail"], "forget": ["priya@example.org", "--yes"]}
    assert run_cli(command, *whom[command]).exit_code == 0
    assert [path.exists() for path in printed.values()] == [False, True]
    (backup,) = home.backups.iterdir()
    restore(home, backup, profile.now)
    with profile.runtime() as runtime:
        everything = repr([row.value for row in runtime.store.personal.all()]).lower()
    assert "priya" not in everything
    assert "marmalade" not in everything
