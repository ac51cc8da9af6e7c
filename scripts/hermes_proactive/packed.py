"""The phrases and cues of every language. They ship in one zip, which keeps the bundle under its size limit.

It holds no code, and is made from `templates/*.ini` and `data/languages` by `python -m tests.tools.generate`.
"""

import zipfile
from pathlib import Path

PACK = Path(__file__).with_name("languages.zip")


def packed(name: str) -> str:
	with zipfile.ZipFile(PACK) as pack:
		return pack.read(name).decode()
