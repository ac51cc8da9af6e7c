"""Runs one hermes-proactive job. Set-up copies this file to the profile's scripts folder as `proactive-JOB.py`.

It runs in Hermes's Python and must work when our code, venv or store is broken, so it stands alone. An idle tick loads
only what Python has loaded already.
"""

import os
import sys
import time

# Run with -I, which keeps PYTHONPATH and the working folder out.
START = (
    "import runpy, sys; code = sys.argv.pop(1); code in sys.path or sys.path.insert(0, code); "
    "runpy.run_module('hermes_proactive.jobs', run_name='__main__')"
)
STOPPED = (-1, -2, -9, -15)  # ended from outside, as at a shutdown: nothing is broken
LOCKED_SECONDS = 600  # a store that is held for less than this is only busy


def hub_profile(skill: str) -> str | None:
    folder = skill
    for _ in range(3):
        folder = os.path.dirname(folder)
        profile = os.path.dirname(folder)
        marks = (
            os.path.join(folder, ".hub"),
            os.path.join(profile, "SOUL.md"),
            os.path.join(profile, "proactive"),
        )
        if os.path.basename(folder) == "skills" and any(map(os.path.exists, marks)):
            return profile
    return None


def profile_of(skill: str) -> str:
    local = os.getenv("LOCALAPPDATA") if os.name == "nt" else None
    default = os.path.join(local, "hermes") if local else "~/.hermes"
    return os.path.realpath(
        os.path.expanduser(os.getenv("HERMES_HOME") or hub_profile(skill) or default)
    )


def by_hand(job: str, script: str) -> int:
    return tick(job, profile_of(os.path.dirname(os.path.dirname(os.path.realpath(script)))))


def is_idle(job: str, state: str) -> bool:
    try:
        with open(os.path.join(state, "run", f"wake-{job}"), "rb") as file:
            written, until, stamp = file.read(200).split()
        unedited = int(stamp) == os.stat(os.path.join(state, "config.json")).st_mtime_ns
        return unedited and float(written) <= time.time() < float(until) <= float(written) + 900
    except (OSError, ValueError):
        return False


def tick(job: str, home: str) -> int:
    state = os.path.join(home, "proactive")
    if is_idle(job, state):
        return 0
    # From here on only the standard library may be imported, whatever PYTHONPATH or the scripts folder hold.
    library = os.path.dirname(os.__file__)
    sys.path[:] = [
        library,
        *(path for path in sys.path if os.path.basename(path) in ("lib-dynload", "DLLs")),
    ]
    import json

    try:
        with open(os.path.join(state, "install.json"), "rb") as file:
            facts = json.load(file)
        command = [facts["python"], "-I", "-X", "utf8", "-c", START, facts["code"], job]
        if os.path.normcase(facts["home"]) != os.path.normcase(home):
            return 0  # a cloned profile
    except (OSError, ValueError, KeyError, TypeError):
        print(
            "hermes-proactive is not set up in this profile. Run its setup command.",
            file=sys.stderr,
        )
        return 1
    os.putenv("HERMES_HOME", home)
    try:
        skill = facts.get("skill")
        if skill and not (skill := find_skill(skill, home, state)):
            tell_once(state, facts["notice"], "removed")
            return 0
        unmark(state, "told-removed")
        status = run_job(job, command, state, facts["notice"])
        if skill and job == "sync":
            follow_update(skill, state)
    except (OSError, KeyError):
        return 1  # a notice that cannot be recorded could be repeated
    return status


def find_skill(recorded: str, home: str, state: str) -> str | None:
    """The Hub's `cli.py`, perhaps in another category. An update takes it away for a moment."""
    from glob import escape, glob

    for pause in (0, 0 if os.path.exists(f"{state}/run/told-removed") else 2):
        time.sleep(pause)
        for pattern in (
            escape(recorded),
            *(f"{escape(home)}/skills/{up}hermes-proactive" for up in ("", "*/")),
        ):
            if found := glob(f"{pattern}/scripts/cli.py"):
                return found[0]
    return None


def follow_update(cli: str, state: str) -> None:
    """Any run of the Hub's `cli.py` switches to its code. Doing so hourly too retries an update that failed."""
    stamp = f"{os.stat(cli).st_ctime_ns} {time.time() // 3600}".encode()
    with open(f"{state}/run/skill", "a+b") as file:
        file.seek(0)
        if file.read() == stamp:
            return
        file.truncate(0)
        file.write(stamp)
    call([sys.executable, "-I", cli, "--version"], "", 1200)


def run_job(job: str, command: list[str], state: str, notice: dict[str, str]) -> int:
    status, _, error = call(command, None, None)
    code = error.strip().rpartition("\n")[2] if status == 3 else ""
    if status in STOPPED or code == "foreign_store":
        return 0
    if not status:
        # The notice is armed again only when every job that failed has since succeeded.
        if unmark(state, f"broken-{job}") and not any(
            name.startswith("broken-") for name in os.listdir(f"{state}/run")
        ):
            unmark(state, "told-broken")
        return 0
    # Hermes keeps this text unencrypted, and a traceback may quote mail.
    print(
        f"proactive-{job} failed: {code if code.isidentifier() else f'exit {status}'}",
        file=sys.stderr,
    )
    mark(state, f"broken-{job}")
    if (
        code != "store_locked"
        or time.time() - os.stat(f"{state}/run/broken-{job}").st_mtime > LOCKED_SECONDS
    ):
        tell_once(state, notice, "broken")
    return 1


def call(command: list[str], text: str | None, timeout: float | None) -> tuple[int, str, str]:
    """Exit status, output and errors. A job, which is given no text, prints to our own output."""
    import subprocess

    try:
        done = subprocess.run(
            command,
            input=(text or "").encode(),
            stdout=sys.stdout if text is None else subprocess.PIPE,
            stderr=subprocess.PIPE,
            timeout=timeout,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError:
        return 127, "", ""
    except subprocess.TimeoutExpired:
        return 124, "", ""
    return (
        done.returncode,
        (done.stdout or b"").decode(errors="replace"),
        done.stderr.decode(errors="replace"),
    )


def mark(state: str, name: str) -> bool:
    """False if it was set already. A full disk has no room for a new file, but lets set-up's spare one be renamed."""
    path = f"{state}/run/{name}"
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    try:
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except FileExistsError:
        return False
    except OSError:
        os.rename(f"{state}/run/spare-{name}", path)
        os.utime(path)
    return True


def unmark(state: str, name: str) -> bool:
    try:
        os.replace(f"{state}/run/{name}", f"{state}/run/spare-{name}")
    except FileNotFoundError:
        return False
    return True


def tell_once(state: str, notice: dict[str, str], about: str) -> None:
    import re

    notice = with_edits(state, notice)
    if is_quiet(notice) or not mark(state, f"told-{about}"):
        return
    if notice["channel"] == "console":
        sys.stdout.buffer.write(notice[about].encode() + b"\n")
        return
    os.putenv("PYTHONIOENCODING", "utf-8")
    status, answer, _ = call(
        [*notice["send"], "--to", notice["channel"], "--json"], notice[about], 90
    )
    if status in (2, 126, 127) or (status and re.search(notice["refusals"], answer, re.IGNORECASE)):
        unmark(state, f"told-{about}")  # certainly not sent


def with_edits(state: str, notice: dict[str, str]) -> dict[str, str]:
    """What set-up recorded, overlaid with the settings of today where they can be read without our code."""
    import json
    import re

    try:
        with open(os.path.join(state, "config.json"), "rb") as file:
            config = json.load(file)
        hours = config.get("quiet_hours", {}).items()
        edits = {end: at.zfill(5) for end, at in hours if re.fullmatch(r"\d?\d:\d\d", str(at))}
        edits.update(
            {name: str(config[name]).strip() for name in ("channel", "timezone") if name in config}
        )
    except (OSError, ValueError, AttributeError):
        return notice
    return {name: edits.get(name, value) for name, value in notice.items()}


def is_quiet(notice: dict[str, str]) -> bool:
    from datetime import datetime
    from zoneinfo import ZoneInfo

    try:
        now = f"{datetime.now(ZoneInfo(notice['timezone'])):%H:%M}"
    except (
        KeyError,
        ValueError,
        OSError,
    ):  # Windows has no zone files; the machine's own time is the best guess
        now = time.strftime("%H:%M")
    start, end = notice["start"], notice["end"]
    return start <= now < end if start <= end else not end <= now < start


if __name__ == "__main__":
    folder, name = os.path.split(os.path.abspath(__file__))
    sys.exit(
        tick(
            name.removeprefix("proactive-").removesuffix(".py"),
            os.path.realpath(os.path.dirname(folder)),
        )
    )
