"""Put contract.json and SKILL.md through Helm's validation and its quality audit.

Helm gets a venv of its own under .cache.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path[0] = str(ROOT / "scripts")

from hermes_proactive.install.bundle import export  # noqa: E402
from hermes_proactive.install.venvs import ensure_venv  # noqa: E402

CHECKS = ("validate-manifests", "audit-manifest-quality")


def has_passed(output):
    """Both checks pass when they find no manifest at all, so the count matters too."""
    result = json.loads(output)
    return result["ok"] and result["manifest_count"] == 1


def main():
    python = ensure_venv(ROOT / ".cache" / "helm", [ROOT / "tests" / "requirements-helm.txt"])
    helm = python.with_name("helm")
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Path(scratch) / "workspace"
        variables = {**os.environ, "HOME": scratch, "HELM_WORKSPACE": str(workspace)}
        subprocess.check_output([helm, "init", "--path", workspace], env=variables)
        export(workspace / "skills" / "hermes-proactive")
        for check in CHECKS:
            command = [helm, "profile", check, "--json"]
            done = subprocess.run(command, env=variables, stdout=subprocess.PIPE, text=True)
            if not has_passed(done.stdout):
                return done.stdout
            print(f"helm profile {check}: ok")
    return 0


if __name__ == "__main__":
    sys.exit(main())
