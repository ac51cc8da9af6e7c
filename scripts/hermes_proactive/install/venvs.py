"""Building a virtual environment from pinned requirements.

Standard library only: this runs before there is one.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from hermes_proactive.adapters.private_files import write_private
from hermes_proactive.model.errors import Problem

# Our own files in a venv's folder.
LOCK = ".build-lock"
STAMP = ".built.json"  # what the last finished build installed
UNFINISHED = ".unfinished"  # exists from the start of a build to its end

DIGEST_LENGTH = 12

Pins = dict[str, str]  # the digest of each requirements file, by its folder and name


def digest(*parts: bytes) -> str:
    """A short name for some content."""
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:DIGEST_LENGTH]


def ensure_venv(
    folder: Path,
    requirements: Sequence[Path],
    code: Path | None = None,
    variables: Mapping[str, str] | None = None,
) -> Path:
    """The interpreter of a venv that has `requirements` installed, and `code` on its path.

    A venv for `code` gets exactly the packages listed, which are all that the code needs. Any other
    gets their dependencies too. The installer runs with the environment `variables`. Progress goes
    to standard error.
    """
    venv = _Venv(folder)
    pins = _pins_of(requirements)
    if not venv.has(pins):
        folder.mkdir(parents=True, exist_ok=True)
        with _locked(folder / LOCK) as lock:
            if not venv.has(pins):  # another process may have built it while we waited
                _Builder(venv, lock, variables).build(requirements, exact=code is not None)
    if code:
        venv.put_on_path(code)
    return venv.python


def _pins_of(requirements: Sequence[Path]) -> Pins:
    pins = {}
    for file in requirements:
        pins[f"{file.parent.name}/{file.name}"] = digest(file.read_bytes())
    return pins


@dataclass(frozen=True)
class _Venv:
    """A venv's folder, in whatever state it is."""

    folder: Path

    @property
    def python(self) -> Path:
        if os.name == "nt":
            return self.folder / "Scripts" / "python.exe"
        return self.folder / "bin" / "python"

    @property
    def packages(self) -> Path:
        on_windows = self.folder / "Lib" / "site-packages"
        return next(self.folder.glob("lib/python*/site-packages"), on_windows)

    @property
    def place(self) -> list[str]:
        """A venv breaks when it is moved, or when its Python is replaced by another version."""
        return [str(self.folder.resolve()), str(self.python.resolve())]

    def is_ours(self) -> bool:
        return (self.folder / STAMP).exists() or (self.folder / UNFINISHED).exists()

    def has(self, pins: Pins) -> bool:
        installed = self.installed_pins() or {}
        return pins.items() <= installed.items()

    def installed_pins(self) -> Pins | None:
        """What the last build installed, or None if the venv is not as that build left it."""
        try:
            stamp = json.loads((self.folder / STAMP).read_bytes())
            if stamp["place"] != self.place or not self.python.exists():
                return None
            if not self._package_names().issuperset(stamp["packages"]):
                return None
            return dict(stamp["pins"])
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def write_stamp(self, pins: Pins) -> None:
        # Python's caches and pip itself may come and go without harm.
        packages = [name for name in self._package_names() if not name.startswith(("_", "pip"))]
        stamp = {"pins": pins, "place": self.place, "packages": sorted(packages)}
        write_private(self.folder / STAMP, json.dumps(stamp).encode())

    def empty(self) -> None:
        for entry in self.folder.iterdir():
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
            elif entry.name not in (LOCK, UNFINISHED):
                entry.unlink()

    def put_on_path(self, code: Path) -> None:
        link = self.packages / "hermes_proactive_code.pth"
        line = f"import sys; sys.path.append({str(code)!a})\n".encode()
        if not link.exists() or link.read_bytes() != line:
            write_private(link, line)

    def _package_names(self) -> set[str]:
        return {entry.name for entry in self.packages.iterdir()}


@dataclass(frozen=True)
class _Builder:
    """Runs the installers for a venv whose lock is held."""

    venv: _Venv
    lock: int  # the descriptor of the lock file
    variables: Mapping[str, str] | None

    def build(self, requirements: Sequence[Path], *, exact: bool) -> None:
        folder = self.venv.folder
        print(f"Installing dependencies in {folder} (once) ...", file=sys.stderr, flush=True)
        earlier_pins = self.venv.installed_pins()
        # A working venv that someone else made here is added to, never emptied.
        is_damaged = self.venv.is_ours() and earlier_pins is None

        (folder / UNFINISHED).touch()
        (folder / STAMP).unlink(missing_ok=True)
        if is_damaged or not self.venv.python.exists():
            self._start_afresh()
        self._install(requirements, exact=exact)

        pins = dict(earlier_pins or {})
        pins.update(_pins_of(requirements))
        self.venv.write_stamp(pins)
        (folder / UNFINISHED).unlink()

    def _start_afresh(self) -> None:
        # We may be running in a venv ourselves, even in the one that is about to be emptied.
        base_python = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
        self.venv.empty()
        self._run(base_python, "-I", "-m", "venv", "--without-pip", self.venv.folder)

    def _install(self, requirements: Sequence[Path], *, exact: bool) -> None:
        """With uv if it is on PATH, and otherwise with pip."""
        python = self.venv.python
        wanted: list[str | Path] = []
        if exact:
            wanted.append("--no-deps")
        for file in requirements:
            wanted += ["-r", file]

        uv = shutil.which("uv")
        if uv:
            self._run(uv, "pip", "install", "--python", python, *wanted)
            return
        from hermes_proactive.install import pip_steps  # here, since every command loads this file

        def run_python(arguments: pip_steps.Arguments) -> None:
            self._run(python, "-I", *arguments)

        if exact and not any(self.venv.packages.glob("*.dist-info")):
            pip_steps.fill(run_python, requirements)
        else:
            pip_steps.install(run_python, self.venv.packages, wanted)

    def _run(self, *command: str | Path) -> None:
        # The child shares the lock, so a second build waits for it even if this process is killed.
        shared_files = []
        if os.name != "nt":
            shared_files.append(self.lock)
        with subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            env=self.variables,
            pass_fds=shared_files,
        ) as installer:
            _show_progress(installer.stdout or ())
        if installer.returncode != 0:
            raise Problem("venv_failed", folder=self.venv.folder)


def _show_progress(lines: Iterable[bytes]) -> None:
    """Name each package as pip gets to it. uv shows its own progress, on standard error."""
    for line in lines:
        words = line.decode(errors="replace").split()
        if words[:1] == ["Collecting"]:
            # In one piece, since several installers may be running.
            print(f"  {words[1]}\n", end="", file=sys.stderr, flush=True)
        elif words[:2] == ["Installing", "collected"]:
            print("  unpacking them ...", file=sys.stderr, flush=True)


@contextmanager
def _locked(path: Path) -> Iterator[int]:
    """Wait for the lock on a file, and yield its descriptor."""
    with path.open("ab") as file:
        _wait_for_lock(file.fileno())
        yield file.fileno()


if sys.platform == "win32":
    import errno
    import msvcrt

    def _wait_for_lock(descriptor: int) -> None:
        while True:
            try:
                msvcrt.locking(descriptor, msvcrt.LK_LOCK, 1)
                return
            except OSError as error:
                if error.errno != errno.EDEADLOCK:  # how it gives up, after ten seconds
                    raise

else:
    import fcntl

    def _wait_for_lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
