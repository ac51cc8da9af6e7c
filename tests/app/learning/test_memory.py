"""The `memory` and `dream` commands, and the entry in a real Hermes's memory."""

import json
import re
import sys
from datetime import UTC, datetime, timedelta

import pytest

from hermes_proactive.adapters.host.facts import Facts, write_facts
from hermes_proactive.adapters.host.memory import MARK
from hermes_proactive.adapters.store.copies import opened_rows
from hermes_proactive.adapters.store.migrations import SEALED_TABLES
from hermes_proactive.app.learning import passes, projection
from hermes_proactive.app.learning.study import Study
from hermes_proactive.app.world.removal import remove_source
from hermes_proactive.model.errors import Problem
from hermes_proactive.model.learning import Birthday, ClaimState, MonthDay
from hermes_proactive.model.people import Address
from tests.support.hermes import real_hermes
from tests.support.mail import ME, raw_mail
from tests.support.profile import Profile, run_cli
from tests.support.week import DANA, TOM, mail, played, step

pytestmark = pytest.mark.dream


def with_wishes(folder, **config):
    """The commands run on the real clock."""
    profile = Profile(folder, **config)
    profile.now = datetime.now(UTC)
    for name in ("Lena Ortiz", "Tom Becker"):
        to, at = f"{name} <{name.split()[1].lower()}@x.example>", profile.now - timedelta(days=20)
        profile.maildir.add(raw_mail(name[:3], "Happy birthday!", sender=ME, to=to, sent_at=at))
    profile.run("sync")
    return profile


def id_of(name):
    return run_cli("memory", name).output.split()[0]


def test_memory_lists_searches_and_edits(tmp_path):
    profile = with_wishes(tmp_path)
    assert re.fullmatch(
        r"\w{6}  7\d% sure  Lena's birthday: \d+ \w+\n", run_cli("memory", "LENA").output
    )
    assert (
        "kept  Lena's birthday: 9 March"
        in run_cli("memory", "edit", id_of("lena"), "9", "March").output
    )
    assert "dropped  Tom's" in run_cli("memory", "drop", id_of("tom")).output
    before = run_cli("memory").output
    for wrong in (["keep", "nothing"], ["edit", id_of("lena"), "soon"]):
        assert run_cli("memory", *wrong).exit_code == 1
    assert run_cli("memory").output == before
    assert "Ask about ortiz@x.example" in run_cli("dream", "--log").output
    assert not (profile.home.root / "memories").exists()


def test_both_commands_print_json_lines(tmp_path):
    with_wishes(tmp_path)
    (claim,) = map(json.loads, run_cli("memory", "lena", "--json").stdout.splitlines())
    assert (claim["type"], claim["address"], claim["state"]) == (
        "birthday",
        "ortiz@x.example",
        "open",
    )
    (entry,) = map(json.loads, run_cli("dream", "--log", "--json").stdout.splitlines())
    assert (entry["name"], len(entry["changes"])) == ("weekly", 2)
    assert run_cli("dream", "--json").stdout == run_cli("memory", "nobody", "--json").stdout == ""


def stored_text(runtime):
    return " ".join(
        data.decode() for table in SEALED_TABLES for _, data in opened_rows(runtime.store, table)
    )


def test_a_disconnected_source_takes_its_sentences_and_open_claims_with_it(tmp_path):
    profile = with_wishes(tmp_path)
    run_cli("memory", "keep", id_of("lena"))
    with profile.runtime() as runtime:
        assert "Happy birthday" in stored_text(runtime)
        for health in runtime.store.health.all():
            remove_source(runtime.store, runtime.settings, health.key, runtime.clock(), erase=True)
        assert "Happy birthday" not in stored_text(runtime)
        passes.run_pass(runtime)
        assert [claim.state for claim in Study.of(runtime).claims.all()] == ["kept"]


def test_nothing_learned_outlives_forget(tmp_path):
    profile = with_wishes(tmp_path)
    run_cli("memory", "keep", id_of("lena"))
    run_cli("forget", "ortiz@x.example", "--yes")
    with profile.runtime() as runtime:
        assert "Lena" not in stored_text(runtime)


def test_a_dry_run_shows_what_the_pass_then_does(tmp_path):
    Profile(tmp_path)
    assert "weekly" in run_cli("dream", "--dry-run").output
    assert "weekly" in run_cli("dream").output
    assert run_cli("dream").output == "Nothing is due.\n"


def test_a_replay_never_starts_hermes(monkeypatch):
    monkeypatch.setattr(projection, "write_entry", lambda *_: pytest.fail("Hermes was started"))
    steps = (
        mail("01 07:00", "w", DANA, TOM, "Happy birthday!"),
        step("01 08:05", say="keep {memory}"),
    )
    with played(*steps, end="01 08:30", dream={"project": True}) as player:
        assert player.stage.lines[-1].text.startswith("Kept")


def test_the_entry_holds_whole_kept_facts_within_its_limit(tmp_path):
    profile = with_wishes(tmp_path, dream={"project": True})
    write_facts(profile.home, Facts(str(profile.home.root), sys.executable, ""))
    with profile.runtime() as runtime:
        assert projection.entry(runtime) == ""
        for n in range(30):
            person, at = (
                Address(f"{n}@x.example", f"P{n}\n§\n<b>"),
                profile.now + timedelta(minutes=n),
            )
            fact = Birthday(
                key=str(n),
                person=person,
                day=MonthDay(3, 9),
                seen_at=at,
                state=ClaimState.KEPT,
                decided_at=at,
            )
            Study.of(runtime).save(fact)
        text = projection.entry(runtime)
    assert 250 < len(text) <= 300
    assert text.startswith(f"{MARK}P29 ")
    assert text.endswith("9 March")
    assert not re.search(r"[\n<]", text)


class Installed:
    def __init__(self, hermes, folder, monkeypatch):
        for name, value in hermes.variables.items():
            monkeypatch.setenv(name, value)
        self.hermes, self.file = hermes, hermes.home / "memories" / "MEMORY.md"
        self.profile = with_wishes(folder, dream={"project": True})
        write_facts(
            self.profile.home, Facts(str(hermes.home), sys.executable, "", hermes.executable)
        )

    def ask(self, expression):
        """Evaluate it in Hermes's Python, with its memory loaded as `store`."""
        load = (
            "import json; from tools.memory_tool import load_on_disk_store; "
            "store = load_on_disk_store()"
        )
        output = self.hermes.call(
            self.hermes.python, "-P", "-c", f"{load}; print(json.dumps({expression}))"
        ).stdout
        return json.loads(output.splitlines()[-1])

    def outbox(self):
        with self.profile.runtime() as runtime:
            return [
                state
                for (state,) in runtime.store.execute(
                    "SELECT state FROM outbox WHERE lane = 'memory'"
                )
            ]


@pytest.fixture
def installed(tmp_path, monkeypatch):
    with real_hermes(tmp_path) as hermes:
        yield Installed(hermes, tmp_path, monkeypatch)


@pytest.mark.hermes
def test_hermes_loads_the_entry_and_goes_on_editing_its_memory(installed):
    installed.ask("store.add('memory', 'Prefers tea')")
    run_cli("memory", "edit", id_of("lena"), "9 March")
    prompt, edit = installed.ask(
        "[store.format_for_system_prompt('memory'), store.replace('memory', 'tea', 'Coffee')]"
    )
    assert f"{MARK}Lena's birthday: 9 March" in prompt
    assert "Tom" not in prompt
    assert edit["success"]

    run_cli("memory", "edit", id_of("tom"), "1 May")
    assert (
        installed.file.read_text("utf-8")
        == f"Coffee\n§\n{MARK}Tom's birthday: 1 May; Lena's birthday: 9 March"
    )
    assert run_cli("forget", "ortiz@x.example", "--yes").exit_code == 0
    assert installed.file.read_text("utf-8") == f"Coffee\n§\n{MARK}Tom's birthday: 1 May"
    projection.withdraw(installed.profile.home)
    assert installed.file.read_text("utf-8") == "Coffee"
    assert installed.outbox() == ["sent"] * 3
    assert not list(installed.file.parent.glob("*.bak*"))


@pytest.mark.hermes
def test_a_full_memory_is_left_untouched_and_not_tried_every_hour(installed):
    assert installed.ask("store.add('memory', 'x' * 2190)")["success"]
    before = installed.file.stat().st_mtime_ns, installed.file.read_bytes()
    assert "memory is full" in run_cli("memory", "keep", id_of("lena")).stderr
    installed.profile.run("dream", "dream")
    assert (installed.file.stat().st_mtime_ns, installed.file.read_bytes()) == before
    assert installed.outbox() == ["not_sent"]


@pytest.mark.hermes
def test_an_entry_that_hermes_will_not_remove_is_reported(installed):
    installed.file.parent.mkdir(exist_ok=True)
    installed.file.write_text(drifted := f"{MARK}old\n§\n{'x' * 3000}", "utf-8")
    with pytest.raises(Problem, match="outdated"):
        projection.withdraw(installed.profile.home)
    assert installed.file.read_text("utf-8") == drifted
