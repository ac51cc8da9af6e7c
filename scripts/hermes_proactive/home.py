"""Where one Hermes profile keeps our state, and where the shipped files are. Standard library only."""

import os
import tempfile
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the skill's other folders inside the package; a checkout or Hub install has them beside `scripts`.
SHIPPED = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent.parent


class Home:
	def __init__(self, root: Path) -> None:
		self.root = root
		self.state = state = root / "proactive"
		self.config, self.store, self.log = state / "config.json", state / "store.db", state / "proactive.log"
		self.templates, self.backups = state / "templates", state / "backups"
		self.run = state / "run"  # locks and wake-up times: impersonal, and safe to delete while no job runs

	@classmethod
	def current(cls) -> "Home":
		local = os.getenv("LOCALAPPDATA") if os.name == "nt" else None
		default = Path(local, "hermes") if local else Path("~/.hermes")
		return cls(Path(os.getenv("HERMES_HOME") or default).expanduser().resolve())

	def create(self) -> None:
		for folder in (self.state, self.run):
			folder.mkdir(mode=0o700, parents=True, exist_ok=True)
			folder.chmod(0o700)


def write_private(path: Path, data: bytes, *, durable: bool = True) -> None:
	"""Replace `path` in one step with a file that only the owner can read."""
	handle, scratch = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
	try:
		with os.fdopen(handle, "wb") as file:
			file.write(data)
			if durable:
				file.flush()
				os.fsync(file.fileno())
		Path(scratch).replace(path)
	except BaseException:
		Path(scratch).unlink(missing_ok=True)
		raise
