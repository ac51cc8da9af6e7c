"""Building a virtual environment from pinned requirements. Standard library only: it runs before there is one."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hermes_proactive.adapters.private_files import write_private
from hermes_proactive.model.errors import Problem

LOCK, STAMP, UNFINISHED = ".build-lock", ".built.json", ".unfinished"


def interpreter(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]


def ensure_venv(
    folder: Path,
    requirements: Sequence[Path],
    code: Path | None = None,
    variables: Mapping[str, str] | None = None,
) -> Path:
    """The interpreter of a venv that has `requirements`, and `code` on its path. Progress goes to standard error."""
    pins = {f"{file.parent.name}/{file.name}": digest(file.read_bytes()) for file in requirements}
    if not _has(folder, pins):
        folder.mkdir(parents=True, exist_ok=True)
        with _locked(folder / LOCK) as lock:
            if not _has(folder, pins):
                _build(folder, requirements, pins, lock, variables)
    if code:
        link, line = (
            _packages(folder) / "hermes_proactive_code.pth",
            f"import sys; sys.path.append({str(code)!a})\n",
        )
        if not link.exists() or link.read_bytes() != line.encode():
            write_private(link, line.encode())
    return interpreter(folder)


def _packages(folder: Path) -> Path:
    return next(folder.glob("lib/python*/site-packages"), folder / "Lib" / "site-packages")


def _place(folder: Path) -> list[str]:
    """A venv breaks when it is moved, or when its Python is replaced by another version."""
    return [str(folder.resolve()), str(interpreter(folder).resolve())]


def _built(folder: Path) -> dict[str, str] | None:
    """The pins that were installed, or None if the venv is not as the last build left it."""
    try:
        stamp: dict[str, Any] = json.loads((folder / STAMP).read_bytes())
        present = {entry.name for entry in _packages(folder).iterdir()}
        whole = stamp["place"] == _place(folder) and present >= set(stamp["packages"])
        return dict(stamp["pins"]) if whole and interpreter(folder).exists() else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _has(folder: Path, pins: dict[str, str]) -> bool:
    return pins.items() <= (_built(folder) or {}).items()


def _build(
    folder: Path,
    requirements: Sequence[Path],
    pins: dict[str, str],
    lock: int,
    variables: Mapping[str, str] | None,
) -> None:
    def run(*command: str | Path) -> None:
        # The child shares the lock, so a second build waits for it even if this process is killed.
        shared = () if os.name == "nt" else (lock,)
        null = subprocess.DEVNULL
        if subprocess.run(
            command, stdin=null, stdout=null, env=variables, pass_fds=shared
        ).returncode:
            fix = "Check the lines above and the network (Debian needs python3-venv), then run the same command again."
            raise Problem("venv_failed", f"Could not install the dependencies in {folder}.", fix)

    print(f"Installing dependencies in {folder} (once) ...", file=sys.stderr, flush=True)
    python, uv, before = interpreter(folder), shutil.which("uv"), _built(folder)
    base = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
    ours = (folder / STAMP).exists() or (folder / UNFINISHED).exists()
    (folder / UNFINISHED).touch()
    (folder / STAMP).unlink(missing_ok=True)
    # A working venv that someone else made here is added to, never emptied.
    if not python.exists() or (ours and before is None):
        for entry in folder.iterdir():
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
            elif entry.name not in (LOCK, UNFINISHED):
                entry.unlink()
        run(base, "-I", "-m", "venv", "--without-pip", folder)
    files = [part for file in requirements for part in ("-r", str(file))]
    if uv:
        run(uv, "pip", "install", "--quiet", "--python", python, *files)
    else:
        if not (_packages(folder) / "pip").exists():
            run(python, "-I", "-m", "ensurepip")
        run(python, "-I", "-m", "pip", "install", "-qq", "--disable-pip-version-check", *files)
    names = [
        entry.name
        for entry in _packages(folder).iterdir()
        if not entry.name.startswith(("_", "pip"))
    ]
    stamp = {"pins": {**(before or {}), **pins}, "place": _place(folder), "packages": names}
    write_private(folder / STAMP, json.dumps(stamp).encode())
    (folder / UNFINISHED).unlink()


@contextmanager
def _locked(path: Path) -> Iterator[int]:
    with path.open("ab") as file:
        if sys.platform == "win32":
            import errno
            import msvcrt

            while True:
                try:
                    msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
                    break
                except OSError as error:  # it gives up after ten seconds
                    if error.errno != errno.EDEADLOCK:
                        raise
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield file.fileno()
