"""A real Hermes Agent in a scratch profile, with a loopback server as its chats and its model.

with real_hermes(tmp_path, "telegram") as hermes:
    hermes.proactive("setup", "--yes", ..., "--hermes", hermes.executable)
    hermes.run_job("proactive-sync")
    hermes.start_gateway()
    hermes.server.say("done 1", sender=OWNER)
    wait_for(lambda: hermes.server.messages)
"""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

from tests.support.chat import OWNER, TOPIC, ChatServer
from tests.support.needs import ROOT, tool_venv

# Loaded by every Python that Hermes starts. `hermes send` ignores Telegram's `base_url`, so the
# library's default is moved; and since Hermes has other public addresses built in, nothing but
# loopback can be looked up or reached.
SITECUSTOMIZE = """
import sys

def loopback_only(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        name = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        name = arguments[1][0]
    else:
        return
    if isinstance(name, bytes):
        name = name.decode()
    if name not in (None, "127.0.0.1", "::1", "localhost"):
        raise OSError(f"tests stay on loopback: {name}")

sys.addaudithook(loopback_only)
if TELEGRAM and "send" in sys.orig_argv:
    import telegram

    start = telegram.Bot.__init__
    start.__defaults__ = tuple(
        TELEGRAM if isinstance(value, str) and value.startswith("https://") else value
        for value in start.__defaults__
    )
"""
# Hermes's command line, with the Hub kept from asking its public sources first.
HUB = """
import httpx, os
httpx.get = httpx.Client().get  # a new client for each file would take ten seconds in all
os.environ["HERMES_ALLOW_PRIVATE_URLS"] = "true"
from hermes_cli.main import main
from tools import skills_hub
skills_hub.create_source_router = lambda *_, **__: [skills_hub.UrlSource()]
main()
"""


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.05)
    return result


class RealHermes:
    def __init__(self, folder, server, platform, profile):
        self.server, self.platform, self.profile = server, platform, profile
        self.programs = tool_venv("hermes")
        self.executable, self.python = str(self.programs / "hermes"), str(self.programs / "python")
        self.user = Path(folder).resolve() / "user"
        self.root = self.user / ".hermes"
        self.home = self.root if profile == "default" else self.root / "profiles" / profile
        self.state = self.home / "proactive"
        self.gateway = None
        site = self.user / "site"
        site.mkdir(parents=True)
        telegram = f"{server.url}/bot" if platform == "telegram" else None
        (site / "sitecustomize.py").write_text(f"TELEGRAM = {telegram!r}\n{SITECUSTOMIZE}")
        # Built from nothing, so that no token of the developer's reaches Hermes.
        self.variables = {
            **{
                name: os.environ[name]
                for name in ("PATH", "SYSTEMROOT", "TMPDIR", "TEMP")
                if name in os.environ
            },
            "HOME": str(self.user),
            "USERPROFILE": str(self.user),
            "HERMES_HOME": str(self.home),
            "HERMES_DISABLE_LAZY_INSTALLS": "1",
            "PYTHONPATH": str(site),
            "LANG": "C.UTF-8",
        }
        self.configure()

    def configure(self):
        url = self.server.url
        model = {"provider": "custom", "default": "fake", "base_url": f"{url}/v1", "api_key": "x"}
        config = {
            "model": {**model, "context_length": 128000},
            "security": {"tirith_enabled": False, "allow_lazy_installs": False},
            "model_catalog": {"enabled": False},
        }
        if self.platform == "telegram":
            config["platforms"] = {
                "telegram": {"enabled": True, "extra": {"base_url": f"{url}/bot"}}
            }
            lines = ["TELEGRAM_BOT_TOKEN=123456:fake", "HERMES_TELEGRAM_DISABLE_FALLBACK_IPS=1"]
            lines += [f"TELEGRAM_{name}={OWNER}" for name in ("ALLOWED_USERS", "HOME_CHANNEL")]
        else:
            lines = [f"NTFY_SERVER_URL={url}/ntfy"]
            lines += [f"NTFY_{name}={TOPIC}" for name in ("TOPIC", "ALLOWED_USERS", "HOME_CHANNEL")]
        self.home.mkdir(parents=True, exist_ok=True)
        (self.home / "config.yaml").write_text(json.dumps(config))  # JSON is YAML
        (self.home / ".env").write_text("\n".join(lines) + "\n")

    def call(self, *command, check=True, text=""):
        """Any program, as the profile's owner."""
        done = subprocess.run(
            command,
            env=self.variables,
            cwd=self.user,
            input=text,
            capture_output=True,
            encoding="utf-8",
            timeout=180,
        )
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    def run(self, *arguments, **options):
        return self.call(self.executable, "-p", self.profile, *arguments, **options)

    def proactive(self, *arguments, **options):
        """Our command line, from this checkout."""
        scripts = str(ROOT / "scripts")
        start = f"import sys; sys.path.insert(0, {scripts!r}); import hermes_proactive.__main__"
        return self.call(sys.executable, "-I", "-c", start, *arguments, **options)

    def hub(self, bundle, *arguments):
        """`hermes skills ...`, with the folder `bundle` served at the address `{url}`."""
        self.server.files = bundle
        words = [word.format(url=f"{self.server.url}/files/SKILL.md") for word in arguments]
        return self.call(self.python, "-c", HUB, "-p", self.profile, "skills", *words).stdout

    def jobs(self):
        return json.loads((self.home / "cron" / "jobs.json").read_bytes())["jobs"]

    def job(self, name):
        (found,) = [job for job in self.jobs() if job["name"] == name]
        return found

    def run_job(self, name):
        """Run one job now through `hermes cron`, and see that it went well."""
        before = self.job(name)
        self.run("cron", "run", before["id"])
        after = self.job(name)
        assert after["last_run_at"] != before["last_run_at"], "the job did not run"
        assert after["last_status"] == "ok", after["last_error"]

    def start_gateway(self):
        log, output = self.home / "logs" / "gateway.log", self.user / "gateway.out"
        log.unlink(missing_ok=True)
        self.server.listening.clear()
        with output.open("wb") as file:
            command = [self.executable, "-p", self.profile, "gateway", "run"]
            self.gateway = subprocess.Popen(
                command,
                env=self.variables,
                cwd=self.user,
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
            )

        def ready():
            assert self.gateway.poll() is None, output.read_text(errors="replace")
            return (
                log.exists()
                and b"Press Ctrl+C" in log.read_bytes()
                and self.server.listening.is_set()
            )

        wait_for(ready, 90)

    def stop_gateway(self):
        gateway, self.gateway = self.gateway, None
        if gateway and gateway.poll() is None:
            family = [
                psutil.Process(gateway.pid),
                *psutil.Process(gateway.pid).children(recursive=True),
            ]
            gateway.terminate()
            for process in psutil.wait_procs(family, timeout=10)[1]:
                process.kill()
            gateway.wait()


@contextmanager
def real_hermes(folder, platform="ntfy", profile="default"):
    """`ntfy` works on a stock Hermes; `telegram` has real sender ids."""
    with ChatServer() as server:
        hermes = RealHermes(folder, server, platform, profile)
        try:
            yield hermes
        finally:
            hermes.stop_gateway()
