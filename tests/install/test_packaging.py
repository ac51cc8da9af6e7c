"""The three ways to run: a checkout, a Hub install and a wheel.

The installer is a stand-in that needs no network.
"""

import json
import shlex
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from hermes_proactive import __version__
from hermes_proactive.adapters.host.facts import Facts, read_facts, write_facts
from hermes_proactive.install import bundle, jobs, launcher
from hermes_proactive.install.venvs import ensure_venv
from hermes_proactive.model.home import Home
from tests.support.needs import ROOT
from tests.support.programs import UV

SETUP = shlex.split(
    "setup --yes --me dana@example.com --timezone UTC --channel console --secrets file"
)


@pytest.fixture
def uv(program):
    return program("uv", UV)


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "chéck out"
    bundle.export(folder)
    shutil.copy(ROOT / "pyproject.toml", folder)
    return folder


def cli(folder, *arguments):
    command = [sys.executable, "-S", folder / "scripts" / "cli.py", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def output(process):
    out, err = process.communicate()
    assert process.returncode == 0, err
    return out


def builds(uv):
    return len(uv.with_name("calls").read_text().splitlines())


def change_pins(folder):
    with (folder / "scripts" / "requirements.txt").open("a") as file:
        file.write("# changed\n")


def test_two_first_runs_build_once_and_keep_standard_output_clean(checkout, uv):
    runs = [cli(checkout, "--version") for _ in range(2)]
    assert [output(run) for run in runs] == [f"hermes-proactive, version {__version__}\n"] * 2
    assert builds(uv) == 1
    change_pins(checkout)
    output(cli(checkout, "--version"))
    assert builds(uv) == 2


def test_the_command_line_and_the_tests_share_a_venv_without_rebuilding_it(tmp_path, uv):
    product, tests = (ROOT / folder / "requirements.txt" for folder in ("scripts", "tests"))
    for pins in ([product], [product, tests], [product], [product, tests]):
        ensure_venv(tmp_path / "venv", pins)
    assert builds(uv) == 2


def test_a_build_that_failed_or_was_damaged_starts_afresh(checkout, uv):
    uv.with_name("offline").touch()
    failed = cli(checkout, "--version")
    out, err = failed.communicate()
    assert (failed.returncode, out) == (1, "")
    assert "run the same command again" in err and "Traceback" not in err
    uv.with_name("offline").unlink()
    output(cli(checkout, "--version"))
    assert not list(checkout.glob(".venv/lib/*/site-packages/half"))
    next(checkout.glob(".venv/lib/*/site-packages/lent.pth")).unlink()
    output(cli(checkout, "--version"))
    assert builds(uv) == 3


def hub_install(home):
    skill = home.root / "skills" / "productivity" / "hermes-proactive"
    shutil.rmtree(skill, ignore_errors=True)
    bundle.export(skill)
    (home.root / "skills" / ".hub").mkdir(exist_ok=True)
    return skill


def tick(home, job):
    done = subprocess.run(
        [sys.executable, jobs.launcher_path(home, job)], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_a_hub_update_takes_effect_by_itself_once_its_venv_can_be_built(uv, monkeypatch, tmp_path):
    home = Home((tmp_path / "pro file").resolve())
    monkeypatch.delenv("HERMES_HOME")
    skill = hub_install(home)
    output(cli(skill, *SETUP))
    first = read_facts(home)
    assert first.skill == str(skill)
    assert first.code.startswith(str(home.state / "releases")) and first.python.startswith(
        str(home.state / "venvs")
    )

    change_pins(hub_install(home))
    (skill / "scripts" / "hermes_proactive" / "__init__.py").write_text('__version__ = "9.9"')
    uv.with_name("offline").touch()
    tick(home, "sync")
    assert read_facts(home) == first
    assert __version__ in subprocess.check_output([first.command, "--version"], text=True)

    uv.with_name("offline").unlink()
    (home.run / "skill").unlink()  # as an hour later
    tick(home, "sync")
    second = read_facts(home)
    assert second.code != first.code and second.python != first.python
    assert "9.9" in subprocess.check_output([first.command, "--version"], text=True)
    assert not list(skill.rglob("__pycache__"))

    tick(home, "gate")
    # The launcher understands the wake-up time that the real gate has just left.
    written = int((home.run / "wake-gate").read_text().split()[0])
    monkeypatch.setattr(launcher, "time", SimpleNamespace(time=lambda: written))
    assert launcher.is_asleep("gate", str(home.state))


@pytest.mark.parametrize(
    "skipped", ["templates/languages/fr/phrases/chat.ini", "scripts/hermes_proactive/model/home.py"]
)
def test_a_download_that_skipped_a_file_is_not_switched_to(uv, skipped):
    home = Home.current()
    home.create()
    skill = hub_install(home)
    running = Facts(str(home.root), sys.executable, "earlier release", skill=str(skill))
    write_facts(home, running)
    (skill / skipped).unlink()

    process = cli(skill, "--version")
    _, said = process.communicate()
    assert process.returncode == 1 and "Install the skill again" in said
    assert read_facts(home) == running and not (home.state / "releases").exists()


def test_two_profiles_share_nothing(uv, monkeypatch, tmp_path, scratch_home):
    monkeypatch.delenv("HERMES_HOME")
    homes = [Home((tmp_path / "profiles" / name).resolve()) for name in ("own", "work")]
    for home in homes:
        output(cli(hub_install(home), *SETUP))
    own, work = map(read_facts, homes)
    assert [Path(facts.command).name for facts in (own, work)] == [
        "hermes-proactive",
        "hermes-proactive-work",
    ]
    assert len(list(scratch_home.glob(".config/hermes-proactive/*"))) == 2
    monkeypatch.setenv("HERMES_HOME", work.home)
    assert (
        "another profile"
        in subprocess.run([own.command, "uninstall"], capture_output=True, text=True).stderr
    )
    subprocess.run([work.command, "uninstall"], check=True)
    assert Path(own.command).exists() and not Path(work.command).exists()
    assert read_facts(homes[0]) == own


def test_a_wheel_carries_the_whole_skill(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    site = str(tmp_path / "site")
    start = f"import sys; sys.path.insert(0, {site!r}); import hermes_proactive.__main__"
    subprocess.run([sys.executable, "-I", "-c", start, "bundle", "out"], cwd=tmp_path, check=True)
    out = tmp_path / "out"
    exported = {path.relative_to(out).as_posix() for path in out.rglob("*") if path.is_file()}
    assert exported == {*bundle.bundle_files(), "contract.json"}
    assert json.loads((out / "contract.json").read_bytes())["runner"]["entrypoint"] in exported

    manual = set(ROOT.glob("references/*.md"))
    languages = {path for path in ROOT.glob("templates/languages/*/**/*") if path.is_file()}
    assert manual and languages
    assert {path.relative_to(ROOT).as_posix() for path in manual | languages} <= exported


def needed_here(lines):
    return [
        wanted
        for wanted in map(Requirement, lines)
        if not wanted.marker or wanted.marker.evaluate()
    ]


def test_every_dependency_has_an_exact_pin_that_fits():
    lines = (ROOT / "scripts" / "requirements.txt").read_text().splitlines()
    pins = {canonicalize_name(pin.name): str(pin.specifier) for pin in needed_here(lines)}
    assert all(version.startswith("==") for version in pins.values())
    for wanted in needed_here(
        tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    ):
        assert pins[canonicalize_name(wanted.name)][2:] in wanted.specifier, "run .ci/pin"
