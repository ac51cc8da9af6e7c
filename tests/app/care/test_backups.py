"""Backups, exports and the key."""

import json
import zipfile
from datetime import timedelta
from pathlib import Path

import pytest

from hermes_proactive.adapters.store import migrations
from hermes_proactive.adapters.store.copies import write_backup
from hermes_proactive.app.care.backups import restore
from hermes_proactive.app.care.keys import recovery_key
from hermes_proactive.rules.schedule import DAY
from tests.support.mail import ME, NOW, raw_mail
from tests.support.profile import Profile, run_cli

PASSPHRASE = "correct horse battery\n"


def listed():
    return [json.loads(line)["summary"] for line in run_cli("list", "--json").stdout.splitlines()]


def elsewhere(monkeypatch, tmp_path):
    (tmp_path / "other").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "other"))
    monkeypatch.setenv("HERMES_HOME", str(tmp_path / "other" / ".hermes"))
    return tmp_path / "other"


@pytest.mark.parametrize(
    "harm", [lambda path: None, Path.unlink, lambda path: path.write_bytes(b"x" * 9000)]
)
def test_a_backup_brings_back_a_whole_lost_or_damaged_store(profile, tmp_path, harm):
    before = listed()
    assert run_cli("backup", tmp_path / "b.zip").exit_code == 0
    assert b"marmalade" not in (tmp_path / "b.zip").read_bytes()
    harm(profile.home.store)
    existed = profile.home.store.exists()
    assert run_cli("restore", tmp_path / "b.zip").exit_code == 0
    assert listed() == before != []
    assert bool(list(profile.home.backups.glob("replaced-*"))) == existed


@pytest.mark.parametrize("damage", ["cut", "flipped", "swapped", "empty"])
def test_a_damaged_backup_is_refused_and_changes_nothing(profile, tmp_path, damage):
    backup = tmp_path / "b.zip"
    run_cli("backup", backup)
    data = backup.read_bytes()
    if damage == "swapped":
        manifest = zipfile.ZipFile(backup).read("manifest.json")
        with zipfile.ZipFile(backup, "w") as archive:
            archive.writestr("manifest.json", manifest)
            archive.writestr("store.db", b"other")
    else:
        middle = len(data) // 2
        flipped = data[:middle] + bytes([data[middle] ^ 255]) + data[middle + 1 :]
        backup.write_bytes({"cut": data[:-900], "flipped": flipped, "empty": b""}[damage])
    before = profile.home.store.read_bytes()
    result = run_cli("restore", backup)
    assert (result.exit_code, "not a whole backup" in result.stderr) == (1, True)
    assert profile.home.store.read_bytes() == before


def test_another_profiles_backup_is_refused(profile, tmp_path, monkeypatch):
    run_cli("backup", tmp_path / "b.zip")
    Profile(elsewhere(monkeypatch, tmp_path))
    assert "another profile" in run_cli("restore", tmp_path / "b.zip").stderr


@pytest.mark.parametrize("readable", [True, False])
def test_a_restore_repeats_nothing_and_keeps_what_is_still_to_come(tmp_path, readable):
    profile = Profile(tmp_path)
    profile.maildir.add(raw_mail("hello", "Thanks.", sender=ME, to="priya@example.org"))
    profile.maildir.add(raw_mail("old", "Could you send the quote by Tuesday?"))
    profile.run("sync")
    write_backup(profile.home.store, tmp_path / "b.zip", profile.now)
    profile.maildir.add(
        raw_mail("new", "Could you send the plan by Tuesday?", sent_at=NOW + timedelta(hours=1))
    )

    def visit(hours):
        profile.now = NOW + timedelta(hours=hours)
        profile.run("sync", "gate")
        return len(profile.sent)

    assert (visit(19), visit(25)) == (1, 2)  # Tuesday's digest and last call
    if not readable:
        profile.home.store.write_bytes(b"x" * 9000)
    restore(profile.home, tmp_path / "b.zip", profile.now + timedelta(minutes=5))
    assert (visit(25.1), visit(26), visit(43)) == (2, 2, 3)
    assert profile.sent[-1].count("Was due") == 2


def test_nightly_backups_are_kept_up_to_the_setting(tmp_path):
    profile = Profile(tmp_path, retention={"backups": 2})
    for days in range(4):
        profile.now = NOW + days * DAY
        profile.run("dream")
    assert sorted(path.name for path in profile.home.backups.iterdir()) == [
        f"nightly-2027030{n}.zip" for n in (3, 4)
    ]


def test_a_backup_is_taken_before_a_migration(profile, monkeypatch):
    monkeypatch.setattr(
        migrations,
        "MIGRATIONS",
        (*migrations.MIGRATIONS, lambda store: store.execute("CREATE TABLE later (a)")),
    )
    before = listed()
    assert run_cli("restore", next(profile.home.backups.glob("format-*.zip"))).exit_code == 0
    assert listed() == before


def test_an_export_moves_everything_but_the_key(profile, tmp_path, monkeypatch):
    before, key = listed(), Path(profile.key_file).read_text()
    (profile.home.templates / "prompts").mkdir(parents=True)
    (profile.home.templates / "prompts" / "nudge.txt").write_text("Be brief.")
    (profile.home.templates / "en.ini").write_text("[why]\nbudget = spent")
    assert run_cli("export", tmp_path / "move", input="short\n").exit_code == 1
    assert run_cli("export", tmp_path / "move", input=PASSPHRASE).exit_code == 0
    assert ME.encode() not in (tmp_path / "move").read_bytes()
    assert "has a store already" in run_cli("import", tmp_path / "move", input=PASSPHRASE).stderr
    other = elsewhere(monkeypatch, tmp_path)
    assert (
        "passphrase is wrong"
        in run_cli("import", tmp_path / "move", input="wrong horse battery\n").stderr
    )
    assert run_cli("import", tmp_path / "move", input=PASSPHRASE).exit_code == 0
    assert listed() == before
    assert "shadow" in run_cli("why").output
    assert next(other.rglob("store-key")).read_text() != key
    assert next(other.rglob("en.ini")).read_text().endswith("spent")
    assert next(other.rglob("nudge.txt")).read_text() == "Be brief."


def test_rotation_reseals_everything_and_older_backups_still_open(profile, tmp_path):
    before = listed()
    run_cli("backup", tmp_path / "b.zip")
    assert run_cli("rotate-key").exit_code == 0
    assert run_cli("restore", tmp_path / "b.zip").exit_code == 0
    Path(profile.key_file).write_text(
        json.dumps({"2": json.loads(Path(profile.key_file).read_text())["2"]})
    )
    assert listed() == before


def test_the_recovery_key_is_the_way_back_from_a_lost_key(profile):
    before = listed()
    with profile.runtime() as runtime:
        written = recovery_key(runtime.store)
    Path(profile.key_file).unlink()
    assert "recover" in run_cli("list").stderr
    assert "typo" in run_cli("recover", input=written[:-7] + "\n").stderr
    assert (
        run_cli(
            "recover", input=written.lower().replace("-", " ").replace("o", "0") + "\n"
        ).exit_code
        == 0
    )
    assert listed() == before
    assert run_cli("recovery-key").exit_code == 1  # not at a terminal


def test_a_fresh_start_is_the_other_way(profile):
    before = listed()
    Path(profile.key_file).unlink()
    assert run_cli("recover", "--fresh").exit_code == 1
    assert run_cli("recover", "--fresh", "--yes").exit_code == 0
    assert listed() == []
    profile.run("sync")
    assert listed() == before
    assert list(profile.home.backups.glob("replaced-*.db"))
