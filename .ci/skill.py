"""`list` rewrites the file list in SKILL.md. `scan` puts the bundle through Hermes's scanner; `check` also fails
on a stale list. Any Python 3.11 will do: Hermes gets a venv of its own under .cache.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LIMIT = 800_000  # leaves room under the 1,048,576 that the Hub refuses
sys.path[0] = str(ROOT / "scripts")


from hermes_proactive.install.bundle import (
    bundle_files,  # noqa: E402
    export,  # noqa: E402
    with_file_list,  # noqa: E402
)
from hermes_proactive.install.venvs import ensure_venv  # noqa: E402

sys.path.pop(0)  # Hermes has a module named `cli` too


def faults(folder):
    """Runs in Hermes's Python."""
    from tools.skills_guard import scan_skill
    from tools.skills_hub import _referenced_support_paths

    size = sum((folder / name).stat().st_size for name in export(folder))
    result = scan_skill(folder, source="community")
    print(f"Bundle: {size:,} of {LIMIT:,} bytes, verdict {result.verdict}")
    if result.verdict != "safe":
        blocking = [found for found in result.findings if found.severity in ("high", "critical")]
        yield from [f"{f.file}:{f.line}: {f.pattern_id}: {f.match}" for f in blocking] or [
            result.summary
        ]
    if size >= LIMIT:
        yield "The bundle is too large."
    named = _referenced_support_paths((folder / "SKILL.md").read_text(encoding="utf-8")) or set()
    for name in sorted(named ^ (set(bundle_files()) - {"SKILL.md"})):
        yield f"SKILL.md and the bundle disagree about {name}"


def main(verb):
    text = (ROOT / "SKILL.md").read_text(encoding="utf-8")
    if verb == "list":
        (ROOT / "SKILL.md").write_bytes(with_file_list(text).encode())
        return 0
    if verb == "check" and text != with_file_list(text):
        return "The file list in SKILL.md is stale. Run: python3 .ci/skill.py list"
    if verb not in ("scan", "check", "in-hermes"):
        return __doc__
    with tempfile.TemporaryDirectory() as scratch:
        if verb == "in-hermes":
            return "\n".join(faults(Path(scratch) / "hermes-proactive")) or 0
        python = ensure_venv(
            ROOT / ".cache" / "hermes", [ROOT / "tests" / "requirements-hermes.txt"]
        )
        variables = {**os.environ, "HOME": scratch, "HERMES_HOME": scratch}
        return subprocess.call([python, "-I", __file__, "in-hermes"], env=variables)


if __name__ == "__main__":
    sys.exit(main(" ".join(sys.argv[1:])))
