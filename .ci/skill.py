"""Check the bundle that the Skills Hub delivers.

list    rewrite the file list in SKILL.md
scan    put the bundle through Hermes's scanner, and check its size
check   the same, and fail if the file list is stale

Any Python 3.11 will do: Hermes gets a venv of its own under .cache.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SKILL = ROOT / "SKILL.md"

sys.path.insert(0, str(ROOT / "scripts"))
from hermes_proactive.install.bundle import bundle_files, export, with_file_list  # noqa: E402
from hermes_proactive.install.venvs import ensure_venv  # noqa: E402

sys.path.pop(0)  # Hermes has a module named `cli` too

# The sizes past which Hermes 0.21 remarks on a skill.
BUNDLE_LIMIT = 5 * 1024 * 1024
FILE_LIMIT = 256 * 1024

# Findings that block an install. The rule against more than 50 files is `medium`, and does not.
BLOCKING_SEVERITIES = ("high", "critical")
# Hermes before 0.21 blocks a bundle over 1 MB. The README tells its users to pass --force.
OLD_SIZE_CAP = "oversized_skill"


def size_faults(folder, names):
    sizes = {name: (folder / name).stat().st_size for name in names}
    total = sum(sizes.values())
    print(f"Bundle: {len(sizes)} files, {total:,} bytes, the largest {max(sizes.values()):,}")
    if total >= BUNDLE_LIMIT:
        yield f"The bundle is not under {BUNDLE_LIMIT:,} bytes."
    for name, size in sizes.items():
        if size > FILE_LIMIT:
            yield f"{name} is over {FILE_LIMIT:,} bytes."


def scanner_faults(folder):
    from tools.skills_guard import scan_skill

    for finding in scan_skill(folder, source="community").findings:
        if finding.severity in BLOCKING_SEVERITIES and finding.pattern_id != OLD_SIZE_CAP:
            yield f"{finding.file}:{finding.line}: {finding.pattern_id}: {finding.match}"


def delivery_faults(folder):
    """The files that Hermes would fetch, having read SKILL.md, must be exactly the bundle's."""
    from tools.skills_hub import _referenced_support_paths

    skill_text = (folder / "SKILL.md").read_text(encoding="utf-8")
    fetched = _referenced_support_paths(skill_text) or set()
    wanted = set(bundle_files()) - {"SKILL.md"}
    for name in sorted(fetched ^ wanted):
        yield f"SKILL.md and the bundle disagree about {name}"


def scan_here():
    """Runs in Hermes's Python. Returns the faults as text, or 0."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "hermes-proactive"
        names = export(folder)
        faults = [*size_faults(folder, names), *scanner_faults(folder), *delivery_faults(folder)]
    return "\n".join(faults) or 0


def scan():
    """Run this file again in Hermes's Python, with a scratch profile."""
    python = ensure_venv(ROOT / ".cache" / "hermes", [ROOT / "tests" / "requirements-hermes.txt"])
    with tempfile.TemporaryDirectory() as scratch:
        variables = {**os.environ, "HOME": scratch, "HERMES_HOME": scratch}
        return subprocess.call([python, "-I", __file__, "in-hermes"], env=variables)


def check():
    text = SKILL.read_text(encoding="utf-8")
    if text != with_file_list(text):
        return "The file list in SKILL.md is stale. Run: python3 .ci/skill.py list"
    return scan()


def write_list():
    text = SKILL.read_text(encoding="utf-8")
    SKILL.write_bytes(with_file_list(text).encode())
    return 0


def main(verb):
    actions = {"list": write_list, "scan": scan, "check": check, "in-hermes": scan_here}
    if verb not in actions:
        return __doc__
    return actions[verb]()


if __name__ == "__main__":
    sys.exit(main(" ".join(sys.argv[1:])))
