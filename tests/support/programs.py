"""Stand-ins for uv and Hermes, for the cases that the real ones are too slow to repeat."""

import sys
import sysconfig

# It lends the new venv this one's packages.
UV = f"""
print("installing")
with Path(__file__).with_name("calls").open("a") as file:
    print("call", file=file)
time.sleep(0.1)
python = Path(sys.argv[sys.argv.index("--python") + 1])
packages = next(python.parent.parent.glob("lib/*/site-packages"))
if Path(__file__).with_name("offline").exists():
    (packages / "half").touch()
    sys.exit(1)
(packages / "lent.pth").write_text({sysconfig.get_path("purelib")!r})
"""
HERMES = """
home = Path(os.environ["HERMES_HOME"])
area, verb, *rest = sys.argv[3:]
if area == "send":
    with (home / "sent").open("a") as file:
        print(json.dumps(sys.stdin.buffer.read().decode()), file=file)
    error = (home / "error").exists() and (home / "error").read_text()
    print(json.dumps({"error": error} if error else {"success": True}))
elif verb == "enable":
    (home / "enabled").touch()
elif verb == "disable":
    (home / "enabled").unlink()
elif area == "plugins":
    print(json.dumps([{"name": "hermes-proactive", "status": "enabled" if (home / "enabled").exists() else "no"}]))
else:
    file = home / "cron" / "jobs.json"
    file.parent.mkdir(exist_ok=True)
    jobs = json.loads(file.read_text())["jobs"] if file.exists() else []
    if verb == "remove":
        jobs = [job for job in jobs if job["id"] != rest[0]]
    else:
        job = {"name": rest[2], "script": rest[4], "schedule_display": rest[0], "no_agent": True, "deliver": rest[7]}
        jobs.append({**job, "id": os.urandom(6).hex(), "enabled": True, "created_at": time.strftime("%Y-%m-%dT%X")})
    file.write_text(json.dumps({"jobs": jobs}))
"""


def write_program(folder, name, source):
    folder.mkdir(exist_ok=True)
    path = folder / name
    path.write_text(
        f"#!{sys.executable} -IS\nimport json, os, sys, time\nfrom pathlib import Path\n{source}"
    )
    path.chmod(0o700)
    return path
