"""Pack the languages' plain files into the zip that the product reads."""

import zipfile
from pathlib import Path

from hermes_proactive.packed import PACK

ROOT = Path(__file__).parents[2]
LANGUAGES = ROOT / "data" / "languages"


def sources():
	"""By name. A byte-order mark or CRLF from an editor is left behind."""
	paths = [*(ROOT / "templates").glob("*.ini"), *LANGUAGES.glob("*.txt"), *LANGUAGES.glob("*.json")]
	return {path.name: path.read_text(encoding="utf-8-sig") for path in sorted(paths)}


def contents():
	with zipfile.ZipFile(PACK) as pack:
		return {name: pack.read(name).decode() for name in pack.namelist()}


def write():
	"""The same sources give the same bytes: no entry has a time."""
	with zipfile.ZipFile(PACK, "w") as pack:
		for name, text in sources().items():
			entry = zipfile.ZipInfo(name)
			entry.external_attr = 0o644 << 16
			pack.writestr(entry, text, zipfile.ZIP_DEFLATED, 9)
