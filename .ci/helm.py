"""Put contract.json and SKILL.md through Helm's validation and quality audit. Helm gets a venv under .cache."""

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


def main():
    helm = ensure_venv(
        ROOT / ".cache" / "helm", [ROOT / "tests" / "requirements-helm.txt"]
    ).with_name("helm")
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Path(scratch) / "workspace"
        variables = {**os.environ, "HOME": scratch, "HELM_WORKSPACE": str(workspace)}
        subprocess.run(
            [helm, "init", "--path", workspace],
            env=variables,
            stdout=subprocess.DEVNULL,
            check=True,
        )
        export(workspace / "skills" / "hermes-proactive")
        for check in ("validate-manifests", "audit-manifest-quality"):
            done = subprocess.run(
                [helm, "profile", check, "--json"], env=variables, stdout=subprocess.PIPE, text=True
            )
            result = json.loads(done.stdout)
            if (
                not result["ok"] or result["manifest_count"] != 1
            ):  # both pass when they find no manifest
                return done.stdout
            print(f"helm profile {check}: ok")
    return 0


if __name__ == "__main__":
    sys.exit(main())
