"""Find a folder for key files that lies outside the profile and lasts as long as it does."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from hermes_proactive.model.home import Home

_UNDER_A_HOME = Path(".config", "hermes-proactive")
# Kubernetes mounts this from the disk that also holds a pod's scratch volumes.
_ON_A_PODS_DISK = Path("/dev/termination-log")


def folder_outside(home: Home) -> Path | None:
    """The first lasting place outside the profile, if there is one."""
    root = home.root.resolve()
    candidates = _user_homes()
    volume = _volume_of(root)
    if volume:
        candidates = [folder for folder in candidates if _lasts_like(volume, folder)]
        candidates.append(volume)
    for candidate in candidates:
        folder = (candidate / _UNDER_A_HOME).resolve()
        if not folder.is_relative_to(root) and _can_be_made(folder):
            return folder
    return None


def folder_inside(home: Home) -> Path:
    """The last resort, where a copy of the profile takes the key files with it."""
    return home.root.resolve() / _UNDER_A_HOME


def copied_together(home: Home, folder: Path) -> Path | None:
    """The profile or the container's volume, if one copy of it holds `folder` and the store."""
    root = home.root.resolve()
    if folder.is_relative_to(root):
        return root
    volume = _volume_of(root)
    if volume == _volume_of(folder):
        return volume
    return None


def _user_homes() -> list[Path]:
    """HOME, and the real home: for the programs that it starts, Hermes may move HOME."""
    homes = [Path.home()]
    real_home = os.getenv("HERMES_REAL_HOME")
    if real_home:
        homes.append(Path(real_home))
    if sys.platform != "win32":
        import pwd

        with suppress(KeyError):  # a container's user need not have an entry
            homes.append(Path(pwd.getpwuid(os.getuid()).pw_dir))
    return [folder.resolve() for folder in homes]


def _volume_of(path: Path) -> Path | None:
    """In a container, the mount that holds a path, unless that is the container's own disk."""
    if not _in_container():
        return None
    for folder in (path, *path.parents):
        if folder != folder.parent and os.path.ismount(folder):
            return folder
    return None


def _in_container() -> bool:
    if Path("/.dockerenv").exists() or Path("/run/.containerenv").exists():
        return True
    return bool(os.getenv("KUBERNETES_PORT"))


def _lasts_like(volume: Path, folder: Path) -> bool:
    """Whether a folder outlives the container wherever the profile's volume does."""
    its_volume = _volume_of(folder)
    if its_volume is None:
        return False
    return _is_scratch(volume) or not _is_scratch(its_volume)


def _is_scratch(volume: Path) -> bool:
    """Whether a mount is emptied when its container ends."""
    # Imported here, since it is slow to load and every job opens the profile.
    import psutil

    for mount in psutil.disk_partitions(all=True):
        if mount.mountpoint == str(volume) and mount.fstype == "tmpfs":
            return True
    with suppress(OSError):
        return _ON_A_PODS_DISK.stat().st_dev == volume.stat().st_dev
    return False


def _can_be_made(folder: Path) -> bool:
    nearest = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    return nearest.is_dir() and os.access(nearest, os.W_OK)
