"""Installing into a venv with pip, with as little waiting as it allows. Standard library only."""

import os
import zipfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

Arguments = list[str | Path]
Python = Callable[[Arguments], None]  # runs the venv's interpreter, and raises if it fails

QUIET = ("--progress-bar", "off", "--disable-pip-version-check")
BESIDE_OTHERS = ("--no-deps", "--ignore-installed")  # so that none reads what another is writing
MOST_INSTALLERS = 4


def install(python: Python, packages: Path, wanted: Arguments) -> None:
    """Add to a venv whose packages are in the folder `packages`."""
    if not (packages / "pip").exists():
        python(["-m", "ensurepip"])
    python(["-m", "pip", "install", *QUIET, *wanted])


def fill(python: Python, requirements: Sequence[Path]) -> None:
    """Put exactly these pins in an empty venv, which is what the first command waits for.

    One pip uses one core, so several each install a share of the pins. No two packages have a file
    in common. Nothing is compiled, since few of the modules are ever used.
    """
    pins = []
    for file in requirements:
        pins += file.read_text(encoding="utf-8").splitlines()
    installers = min(os.cpu_count() or 1, MOST_INSTALLERS, len(pins))

    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        pip = _pip_command(python, scratch)

        def install_share(number: int) -> None:
            share = scratch / f"share-{number}.txt"
            share.write_text("\n".join(pins[number::installers]), encoding="utf-8")
            python([*pip, "install", *QUIET, *BESIDE_OTHERS, "--no-compile", "-r", share])

        with ThreadPoolExecutor(MOST_INSTALLERS) as threads:
            list(threads.map(install_share, range(installers)))


def _pip_command(python: Python, scratch: Path) -> Arguments:
    """Unpacking Python's own copy of pip is much quicker than installing it."""
    for wheel in Path(os.__file__).parent.glob("ensurepip/_bundled/pip-*.whl"):
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(scratch / "pip")
        return [scratch / "pip" / "pip"]
    python(["-m", "ensurepip"])
    return ["-m", "pip"]
