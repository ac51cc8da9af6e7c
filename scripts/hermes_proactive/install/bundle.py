"""The files that make up the skill, as the Skills Hub delivers them. Standard library only."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from hermes_proactive.model.shipped import PACKAGE, SHIPPED

LIST_HEADING = "## Files"
LIST_NOTE = "Generated for the Skills Hub. The .md pages are the manual; no need to read the rest."

# Each folder of the bundle: where it is here, and which of its files are delivered. The package is
# named apart from `scripts` because a wheel keeps it elsewhere.
_FOLDERS = {
    "references": (SHIPPED / "references", "*.md"),
    "scripts": (SHIPPED / "scripts", "**/*"),
    "scripts/hermes_proactive": (PACKAGE, "**/*"),
    "templates": (SHIPPED / "templates", "**/*"),
}


def bundle_files() -> dict[str, Path]:
    """Every file that the Hub delivers: its name in the bundle, and where it is here."""
    files = {}
    if (SHIPPED / "SKILL.md").is_file():
        files["SKILL.md"] = SHIPPED / "SKILL.md"
    for prefix, (folder, pattern) in _FOLDERS.items():
        for path in folder.glob(pattern):
            inside = path.relative_to(folder)
            if path.is_file() and not _is_left_out(inside):
                files[f"{prefix}/{inside.as_posix()}"] = path
    return dict(sorted(files.items()))


def _is_left_out(path: Path) -> bool:
    """Hidden files, Python's caches, and the copy of the skill inside a wheel's package."""
    return any(part.startswith(".") or part in ("__pycache__", "bundled") for part in path.parts)


def copy_files(files: Mapping[str, Path], folder: Path) -> None:
    for name, source in files.items():
        target = folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)


def with_file_list(skill_text: str) -> str:
    """The text of SKILL.md with its last section written anew.

    The Hub delivers only the files that SKILL.md names.
    """
    names = "\n".join(name for name in bundle_files() if name != "SKILL.md")
    head, _, _old_list = skill_text.partition(f"\n{LIST_HEADING}\n")
    return f"{head}\n{LIST_HEADING}\n\n{LIST_NOTE}\n\n```\n{names}\n```\n"


def undelivered(skill: Path) -> list[str]:
    """The files that SKILL.md lists and the folder lacks. The Hub skips one that fails to load."""
    try:
        text = (skill / "SKILL.md").read_text(encoding="utf-8")
    except FileNotFoundError:
        return ["SKILL.md"]
    _head, _, file_list = text.partition(f"\n{LIST_HEADING}\n")
    names = [line for line in file_list.splitlines() if line.partition("/")[0] in _FOLDERS]
    return [name for name in names if not (skill / name).is_file()]


def export(folder: Path) -> list[str]:
    """Copy the bundle and `contract.json` to `folder`. Returns the names of the files."""
    files = bundle_files()
    contract = SHIPPED / "contract.json"
    if contract.exists():
        files["contract.json"] = contract
    copy_files(files, folder)
    skill_text = files["SKILL.md"].read_text(encoding="utf-8")
    (folder / "SKILL.md").write_bytes(with_file_list(skill_text).encode())
    return list(files)
