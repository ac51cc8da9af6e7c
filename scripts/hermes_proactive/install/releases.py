"""The copies of the code that a Hub install runs from. Standard library only.

The Hub deletes the skill's folder at every update, so the jobs cannot run from it. In the profile,
`releases/ID` holds a copy of the bundle and `venvs/ID` its dependencies. Each is named by its
content and never changed, and replacing `install.json` switches both at once.
"""

import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from hermes_proactive.adapters.private_files import write_private
from hermes_proactive.install.bundle import bundle_files, copy_files
from hermes_proactive.install.venvs import digest
from hermes_proactive.model.home import Home
from hermes_proactive.model.shipped import SHIPPED

ORIGIN = ".origin"  # a file in each release, naming the folder that it was copied from


def origin_of_this_code() -> str | None:
    """The Hub's folder that this code was copied from. None unless this code is such a copy."""
    origin = SHIPPED / ORIGIN
    if not origin.exists():
        return None
    return os.fsdecode(origin.read_bytes())


def copy_into_profile(home: Home) -> Path:
    """The folder of the release that holds this code, made or mended if need be."""
    files = bundle_files()
    release = home.state / "releases" / _content_id(files)
    origin = os.fsencode(SHIPPED)
    if not _missing_from(release, files):
        write_private(release / ORIGIN, origin, durable=False)
        return release

    release.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=release.parent, prefix=".") as scratch:
        staged = Path(scratch) / "release"
        copy_files(files, staged)
        (staged / ORIGIN).write_bytes(origin)
        try:
            staged.rename(release)
        except OSError:  # another run was first, or the copy has lost files
            copy_files(_missing_from(release, files), release)
    return release


def newest_release(home: Home) -> Path:
    """The release that the Hub's `cli.py` copied or confirmed last."""
    origins = home.state.glob(f"releases/*/{ORIGIN}")
    return max(origins, key=os.path.getmtime).parent


def venv_folder(home: Home, requirements: Path) -> Path:
    """Releases with the same pins share a venv."""
    return home.state / "venvs" / digest(requirements.read_bytes())


def delete_unused(home: Home, paths_in_use: Sequence[str]) -> None:
    """Delete each release and venv that holds none of these paths."""
    releases = home.state.glob("releases/[!.]*")  # a hidden one is still being copied
    venvs = home.state.glob("venvs/*")
    for folder in (*releases, *venvs):
        is_used = any(Path(path).is_relative_to(folder) for path in paths_in_use)
        if not is_used:
            shutil.rmtree(folder, ignore_errors=True)


def _content_id(files: Mapping[str, Path]) -> str:
    parts = []
    for name, path in files.items():
        parts.append(name.encode())
        parts.append(path.read_bytes())
    return digest(*parts)


def _missing_from(release: Path, files: Mapping[str, Path]) -> dict[str, Path]:
    return {name: path for name, path in files.items() if not (release / name).is_file()}
