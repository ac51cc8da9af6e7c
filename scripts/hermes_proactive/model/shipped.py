"""Where the files that ship with the skill are. Standard library only."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]


def _skill_folder() -> Path:
    """A wheel carries the skill inside the package; a checkout or a Hub install is the skill."""
    bundled = PACKAGE / "bundled"
    if bundled.is_dir():
        return bundled
    return PACKAGE.parents[1]


SHIPPED = _skill_folder()
TEMPLATES = SHIPPED / "templates"
