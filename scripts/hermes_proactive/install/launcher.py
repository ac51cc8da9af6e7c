"""Runs one hermes-proactive job. Set-up copies this file to the profile as `proactive-JOB.py`.

It runs in Hermes's Python and must work when our code, venv or store is broken, so it stands alone.
A job that is asleep loads only what Python has loaded already: every other import is inside a
function. Of our code it uses only the quick checks, and runs the job if they cannot be loaded.

It remembers through marks, which are empty files in the profile's `proactive/run` or, while
that cannot be written, in the profile's own folder or the temporary one:

    broken-JOB     that job's last run failed
    told-broken    the owner has been told that a job cannot run
    told-removed   the owner has been told that the skill was removed
"""

import os
import sys
import time

# Starts a job. Its arguments are the folder that holds the package, and the job's name.
START = """
import runpy, sys
code = sys.argv.pop(1)
if code not in sys.path:
    sys.path.insert(0, code)
runpy.run_module("hermes_proactive.jobs", run_name="__main__")
"""
JOBS = ("snapshot", "sync", "gate", "deliver", "dream")
NOT_SET_UP = "hermes-proactive is not set up in this profile. Run its setup command."

# Exit statuses.
STOPPED = (-1, -2, -9, -15)  # ended from outside, as at a shutdown: nothing is broken
UNUSABLE = 3  # a job cannot use the store or the key, and has printed the problem's code
TIMED_OUT = 124
NOT_FOUND = 127
NEVER_STARTED = (2, 126, NOT_FOUND)

# Seconds.
LONGEST_SLEEP = 900  # a wake-up time that is further off is not believed
LONGEST_DREAM_SLEEP = 86_400
PASSING_SECONDS = 600  # for which a locked store, or a job that ran out of time, is no news
# A job ends itself, with its children, a little sooner. These are for one that cannot.
JOB_TIMEOUT = 330
LONGER_TIMEOUTS = {"dream": 930, "sync": 1230}  # a backfill takes round after round
SKILL_SWAP_SECONDS = 2  # for how long a Hub update may take the skill's folder away
UPDATE_RETRY_SECONDS = 3600
UPDATE_TIMEOUT = 1200
SEND_TIMEOUT = 90

Notice = dict[str, str]  # the texts, and where, how and when to send one


def tick(job: str, home: str) -> int:
    """Run the job unless it has nothing to do. Returns the exit status for cron."""
    state = os.path.join(home, "proactive")
    if is_idle(job, state):
        return 0

    keep_to_standard_library()
    collect_no_garbage()
    import json

    try:
        with open(f"{state}/install.json", "rb") as file:
            facts = json.load(file)
        start = [facts["python"], "-I", "-X", "utf8", "-c", START, facts["code"]]
        is_clone = os.path.normcase(facts["home"]) != os.path.normcase(home)
    except (OSError, ValueError, KeyError, TypeError):
        print(NOT_SET_UP, file=sys.stderr)
        return 1
    if is_clone:
        return 0

    os.putenv("HERMES_HOME", home)
    try:
        if facts.get("skill"):
            return run_hub_job(job, start, state, facts["notice"], facts["skill"])
        return run_unless_unchanged(job, start, state, facts["notice"])
    except (OSError, KeyError):
        return 1  # a notice that cannot be recorded could be repeated, so none is sent


def is_idle(job: str, state: str) -> bool:
    """The gate job runs the deliver stage too, so it is idle only when both are."""
    if job == "gate" and not is_asleep("deliver", state):
        return False
    if job == "dream":
        return is_asleep(job, state) and note_turn(job, state)
    return is_asleep(job, state)


def note_turn(job: str, state: str) -> bool:
    """Show `status` that cron still fires a job that sleeps for long. False if that fails."""
    try:
        os.utime(f"{state}/run/ran-{job}")
    except OSError:
        return False
    return True


def is_asleep(job: str, state: str) -> bool:
    """Whether the job left a wake-up time that is still ahead, and no setting has changed since."""
    longest = LONGEST_DREAM_SLEEP if job == "dream" else LONGEST_SLEEP
    try:
        with open(f"{state}/run/wake-{job}", "rb") as file:
            written, until, config_stamp = file.read(200).split()
        if int(config_stamp) != os.stat(f"{state}/config.json").st_mtime_ns:
            return False
        return float(written) <= time.time() < float(until) <= float(written) + longest
    except (OSError, ValueError):
        return False


def keep_to_standard_library() -> None:
    """Let nothing on PYTHONPATH or in the scripts folder stand in for a module that we import."""
    compiled = [path for path in sys.path if os.path.basename(path) in ("lib-dynload", "DLLs")]
    sys.path[:] = [os.path.dirname(os.__file__), *compiled]


def collect_no_garbage() -> None:
    """A launcher makes hardly any, and searching for it is a tenth of a quick check."""
    import atexit
    import gc

    gc.disable()
    atexit.register(gc.freeze)


# Running a job


def run_unless_unchanged(job: str, start: list[str], state: str, notice: Notice) -> int:
    """Run the job unless a quick check will do. `start` is its command, and ends in our code."""
    if not has_nothing_new(job, state, code=start[-1]):
        return run_job(job, [*start, job], state, notice)
    if job == "sync" and not is_idle("gate", state):  # so that a sync by hand is a whole tick
        return run_job("gate", [*start, "gate"], state, notice)
    return 0


def has_nothing_new(job: str, state: str, code: str) -> bool:
    if not os.path.exists(f"{state}/run/wake-on-change-{job}") or marked_at(state, f"broken-{job}"):
        return False
    sys.path.append(code)
    try:
        from hermes_proactive.adapters import quick

        return quick.is_idle(job, state)
    except Exception:
        return False


def run_job(job: str, command: list[str], state: str, notice: Notice) -> int:
    """Run the job, and tell the owner once if it cannot run."""
    timeout = LONGER_TIMEOUTS.get(job, JOB_TIMEOUT)
    status, _, errors = call(command, None, timeout)
    problem = ""
    if status == TIMED_OUT:
        problem = "timed_out"
    if status == UNUSABLE:
        problem = errors.strip().rpartition("\n")[2]
    if status in STOPPED or problem == "foreign_store":
        return 0
    if status == 0:
        note_success(job, state)
        return 0

    # Only a code is printed: Hermes keeps this text unencrypted, and a traceback may quote mail.
    if not problem.isidentifier():
        problem = f"exit {status}"
    print(f"proactive-{job} failed: {problem}", file=sys.stderr)
    mark(state, f"broken-{job}")
    failing_since = marked_at(state, f"broken-{job}") or 0
    may_pass = problem in ("store_locked", "timed_out")
    if not may_pass or time.time() - failing_since > PASSING_SECONDS:
        tell_once(state, notice, "broken")
    return 1


def note_success(job: str, state: str) -> None:
    """The owner may be told again only when every job that failed has since succeeded."""
    if not unmark(state, f"broken-{job}"):
        return
    if not any(marked_at(state, f"broken-{other}") for other in JOBS):
        unmark(state, "told-broken")


def call(command: list[str], text: str | None, timeout: float) -> tuple[int, str, str]:
    """Run a program, and return its exit status, its output and its errors.

    Without `text` for its standard input it is a job, which prints to our own output, as the
    console channel must. Any other gets a process group, so that its children end with it.
    """
    import signal
    import subprocess
    from threading import Thread

    is_job = text is None
    try:
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=sys.stdout.fileno() if is_job else subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=not is_job,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError:
        return NOT_FOUND, "", ""

    # Waiting for a thread ends the moment the program does; `communicate`'s own time-out polls.
    results: list[tuple[bytes, bytes]] = []
    given = (text or "").encode()
    talk = Thread(target=lambda: results.append(process.communicate(given)), daemon=True)
    talk.start()
    talk.join(timeout)
    if not results:
        if not is_job and sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        return TIMED_OUT, "", ""
    printed, errors = results[0]
    printed = printed or b""
    return process.returncode, printed.decode(errors="replace"), errors.decode(errors="replace")


# Following the Skills Hub


def run_hub_job(job: str, start: list[str], state: str, notice: Notice, skill: str) -> int:
    """Run the job while the skill is installed, and let the sync job pick up an update."""
    cli = find_hub_cli(skill, state)
    if cli is None and not marked_at(state, "told-removed"):
        time.sleep(SKILL_SWAP_SECONDS)
        cli = find_hub_cli(skill, state)
    if cli is None:
        tell_once(state, notice, "removed")
        return 0

    unmark(state, "told-removed")
    status = run_unless_unchanged(job, start, state, notice)
    if job == "sync":
        follow_update(cli, state)
    return status


def find_hub_cli(skill: str, state: str) -> str | None:
    """The skill's `cli.py`: where it was installed, or in any category of the same profile."""
    from glob import escape, glob

    skills = escape(os.path.dirname(state)) + "/skills"
    for folder in (escape(skill), f"{skills}/hermes-proactive", f"{skills}/*/hermes-proactive"):
        found = glob(f"{folder}/scripts/cli.py")
        if found:
            return found[0]
    return None


def follow_update(cli: str, state: str) -> None:
    """Run the Hub's `cli.py` when it is new, since any run of it switches to its code.

    It is also run once an hour, which retries an update that failed.
    """
    hour = time.time() // UPDATE_RETRY_SECONDS
    stamp = f"{os.stat(cli).st_ctime_ns} {hour}".encode()
    with open(f"{state}/run/skill", "a+b") as file:
        file.seek(0)
        if file.read() == stamp:
            return
        file.truncate(0)
        file.write(stamp)
    call([sys.executable, "-I", cli, "--version"], "", UPDATE_TIMEOUT)


# Telling the owner


def tell_once(state: str, recorded: Notice, about: str) -> None:
    """Send the notice `broken` or `removed`, unless it was sent before or it is quiet hours."""
    import re

    notice = with_todays_settings(state, recorded)
    if is_quiet(notice) or not mark(state, f"told-{about}"):
        return
    language = notice.get("language", "").lower()
    text = notice.get(f"{about}:{language}", notice[about])
    if notice["channel"] == "console":
        sys.stdout.buffer.write(text.encode() + b"\n")
        return

    os.putenv("PYTHONIOENCODING", "utf-8")
    target = recorded_target(state, notice)
    if not target:
        unmark(state, f"told-{about}")
        return
    command = [*notice["send"], "--to", target, "--json"]
    status, answer, _ = call(command, text, SEND_TIMEOUT)
    was_refused = status != 0 and re.search(notice["refusals"], answer, re.IGNORECASE)
    if was_refused or status in NEVER_STARTED:
        unmark(state, f"told-{about}")  # certainly not sent, so it may be tried again


def recorded_target(state: str, notice: Notice) -> str:
    """The owner's chat, for `hermes send --to`. Empty if a notice could reach any other."""
    import json

    try:
        with open(f"{state}/destination.json", "rb") as file:
            destination = json.load(file)
        target = str(destination["target"])
        if target and destination["must_be_home"]:
            _, answer, _ = call([*notice["survey"]], "", SEND_TIMEOUT)
            homes = json.loads(answer.splitlines()[-1])["homes"]
            if homes[target] != destination["chat"]:
                return ""
    except (OSError, ValueError, LookupError, TypeError):
        return ""
    return target


def with_todays_settings(state: str, recorded: Notice) -> Notice:
    """What set-up recorded, with any later edit that can be understood without our code."""
    import json
    import re

    notice = dict(recorded)
    try:
        with open(f"{state}/config.json", "rb") as file:
            config = json.load(file)
        quiet_hours = config.get("quiet_hours", {})
        for name in ("start", "end"):
            clock = str(quiet_hours.get(name))
            if re.fullmatch(r"\d?\d:\d\d", clock):  # 7:00 or 21:30
                notice[name] = clock.zfill(5)
        for name in ("channel", "timezone", "language"):
            if name in config:
                notice[name] = str(config[name]).strip()
    except (OSError, ValueError, AttributeError):
        return recorded
    return notice


def is_quiet(notice: Notice) -> bool:
    """Whether the owner's quiet hours are now."""
    from datetime import datetime
    from zoneinfo import ZoneInfo

    try:
        zone = ZoneInfo(notice["timezone"])
        now = datetime.now(zone).strftime("%H:%M")
    except (KeyError, ValueError, OSError):
        # Windows has no zone files. The machine's own time is the best guess.
        now = time.strftime("%H:%M")
    start = notice["start"]
    end = notice["end"]
    if start <= end:
        return start <= now < end
    return now >= start or now < end


# Marks


def mark_paths(state: str, name: str) -> list[str]:
    """Where a mark belongs, and then where it goes if that cannot be written."""
    import zlib

    temporary = os.getenv("TMPDIR") or os.getenv("TEMP") or "/tmp"
    profile = zlib.crc32(os.fsencode(state))
    return [
        f"{state}/run/{name}",
        f"{os.path.dirname(state)}/.proactive-{name}",
        f"{temporary}/hermes-proactive-{profile:x}-{name}",
    ]


def mark_files(state: str, name: str) -> list[str]:
    """The files of a mark that is set. Another user's file in the temporary folder is none."""
    *private, shared = mark_paths(state, name)
    files = [path for path in private if os.path.exists(path)]
    if os.path.isfile(shared) and os.lstat(shared).st_uid == os.stat(state).st_uid:
        files.append(shared)
    return files


def marked_at(state: str, name: str) -> float | None:
    """When a mark was set, if it is."""
    return min(map(os.path.getmtime, mark_files(state, name)), default=None)


def mark(state: str, name: str) -> bool:
    """Set a mark. False if it was set already, or can be kept nowhere."""
    if marked_at(state, name):
        return False
    for path in mark_paths(state, name):
        try:
            return create_mark(path)
        except OSError:
            continue
    return False


def create_mark(path: str) -> bool:
    """False if another job was first."""
    folder, name = os.path.split(path)
    os.makedirs(folder, mode=0o700, exist_ok=True)
    try:
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except FileExistsError:
        return False
    except OSError:
        # A full disk has no room for a new file, but lets set-up's spare one be renamed.
        os.rename(f"{folder}/spare-{name}", path)
        os.utime(path)
    return True


def unmark(state: str, name: str) -> bool:
    """Clear a mark, and keep its usual file as the spare. False if it was not set."""
    files = mark_files(state, name)
    for path in files:
        if path == f"{state}/run/{name}":
            os.replace(path, f"{state}/run/spare-{name}")
        else:
            os.remove(path)
    return bool(files)


# Finding the profile


def by_hand(job: str, script: str) -> int:
    """Run a job for `scripts/JOB.py` in the skill's own folder."""
    scripts = os.path.dirname(os.path.realpath(script))
    return tick(job, profile_of(os.path.dirname(scripts)))


def profile_of(skill: str) -> str:
    """The profile in HERMES_HOME, or else the one that holds the skill, or else the default one."""
    default = "~/.hermes"
    local_data = os.getenv("LOCALAPPDATA")
    if os.name == "nt" and local_data:
        default = os.path.join(local_data, "hermes")
    profile = os.getenv("HERMES_HOME") or hub_profile(skill) or default
    return os.path.realpath(os.path.expanduser(profile))


def hub_profile(skill: str) -> str | None:
    """The profile whose `skills` folder holds this one, under at most two categories."""
    folder = skill
    for _ in range(3):
        folder = os.path.dirname(folder)
        profile = os.path.dirname(folder)
        signs_of_hermes = (f"{folder}/.hub", f"{profile}/SOUL.md", f"{profile}/proactive")
        if os.path.basename(folder) == "skills" and any(map(os.path.exists, signs_of_hermes)):
            return profile
    return None


def main() -> int:
    """Run as PROFILE/scripts/proactive-JOB.py: the path names both the profile and the job."""
    scripts, name = os.path.split(os.path.abspath(__file__))
    job = name.removeprefix("proactive-").removesuffix(".py")
    return tick(job, os.path.realpath(os.path.dirname(scripts)))


if __name__ == "__main__":
    sys.exit(main())
