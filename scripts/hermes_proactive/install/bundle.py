"""The files that make up the skill, as the Skills Hub delivers them. Standard library only."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from hermes_proactive.model.shipped import PACKAGE, SHIPPED

PAGES = ("references/google.md",)  # `config` and `/nudge help` tell the agent the rest
LIST_HEADING = "## Files"


def bundle_files() -> dict[str, Path]:
    found = {name: SHIPPED / name for name in ("SKILL.md", *PAGES) if (SHIPPED / name).is_file()}
    folders = {
        "scripts": SHIPPED / "scripts",
        "scripts/hermes_proactive": PACKAGE,
        "templates": SHIPPED / "templates",
    }
    for prefix, folder in folders.items():
        for path in folder.rglob("*"):
            parts = path.relative_to(folder).parts
            stray = any(
                part.startswith(".") or part in ("__pycache__", "bundled") for part in parts
            )
            if path.is_file() and not stray:
                found["/".join((prefix, *parts))] = path
    return dict(sorted(found.items()))


def copy_files(files: Mapping[str, Path], folder: Path) -> None:
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)


def with_file_list(skill: str) -> str:
    """The text of SKILL.md with its last section written anew: the Hub delivers only the files that it names."""
    names = "\n".join(name for name in bundle_files() if name != "SKILL.md")
    head = skill.partition(f"\n{LIST_HEADING}\n")[0]
    return f"{head}\n{LIST_HEADING}\n\nGenerated for the Skills Hub; no need to read them.\n\n```\n{names}\n```\n"


def export(folder: Path) -> list[str]:
    files = bundle_files()
    if (SHIPPED / "contract.json").exists():
        files["contract.json"] = SHIPPED / "contract.json"
    copy_files(files, folder)
    (folder / "SKILL.md").write_bytes(
        with_file_list(files["SKILL.md"].read_text(encoding="utf-8")).encode()
    )
    return list(files)
