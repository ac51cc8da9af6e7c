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
    with (home / "targets").open("a") as file:
        print(rest[0], file=file)
    error = (home / "error").exists() and (home / "error").read_text()
    print(json.dumps({"error": error} if error else {"success": True}))
elif area == "proactive":  # the plugin's subcommand, which answers from the file TASK.json
    if not (home / "enabled").exists():
        sys.exit(2)
    survey = dict(homes={"telegram": "4242", "ntfy": "t"}, users={}, connected=[], gateway=None)
    survey.update(timezone="", language="", terminal="local")
    answer = {"survey": survey, "lacking": []}.get(verb)
    if (home / f"{verb}.json").exists():
        given = json.loads((home / f"{verb}.json").read_text())
        answer = survey | given if verb == "survey" else given
    print(json.dumps(answer))
elif area == "config":
    print((home / rest[0]).read_text() if (home / rest[0]).exists() else "")
elif verb == "enable":
    (home / "enabled").touch()
elif verb == "disable":
    (home / "enabled").unlink()
elif area == "plugins":
    status = "enabled" if (home / "enabled").exists() else "no"
    print(json.dumps([{"name": "hermes-proactive", "status": status}]))
else:
    file = home / "cron" / "jobs.json"
    file.parent.mkdir(exist_ok=True)
    jobs = json.loads(file.read_text())["jobs"] if file.exists() else []
    if verb == "remove":
        jobs = [job for job in jobs if job["id"] != rest[0]]
    else:
        job = {"name": rest[2], "script": rest[4], "schedule_display": rest[0], "no_agent": True}
        job.update(deliver=rest[7], enabled=True, created_at=time.strftime("%Y-%m-%dT%X"))
        jobs.append({**job, "id": os.urandom(6).hex()})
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
