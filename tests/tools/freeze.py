"""Keep what this release stores as tests/fixtures/VERSION, for every later release to open.

All of it is invented.
"""

import json
import shutil
from pathlib import Path

from hermes_proactive import __version__
from hermes_proactive.adapters.cipher import Cipher, dump_keys
from hermes_proactive.adapters.config_file import save_settings
from hermes_proactive.adapters.host import plugin
from hermes_proactive.adapters.store.copies import (
    copy_database,
    opened_rows,
    reseal,
    scrub,
    write_backup,
)
from hermes_proactive.adapters.store.migrations import SEALED_TABLES
from hermes_proactive.app.messages.gather import show_stored, voice_of
from hermes_proactive.install import launcher
from hermes_proactive.replay.play import staged
from hermes_proactive.replay.scenario import Scenario
from hermes_proactive.rules.wording.lines import summary
from tests.support.week import DANA, PRIYA, mail, step

FIXTURES = Path(__file__).parents[1] / "fixtures"
DEMO = Path(__file__).parents[2] / "scripts" / "hermes_proactive" / "replay" / "demo.json"
KEYS, PROFILE, HOME, PASSPHRASE = (
    {1: bytes(range(32))},
    "0123456789abcdef",
    "/home/dana/.hermes",
    "not a real secret",
)
MORE = [
    mail(
        "02 09:00",
        "wish",
        DANA,
        PRIYA,
        "Happy birthday, Priya! Have a wonderful day.",
        "Happy birthday!",
    ),
    step("03 08:30", say="keep {memory}"),
    step("01 09:00", presence={"app": "code", "idle": False}),
    step("03 12:00", presence=None),
    mail("05 11:00", "plan", PRIYA, DANA, "Could you send me the plan by Wednesday?", "Plan"),
    step("05 11:30", say="snooze {plan} tuesday 10:00"),
]


def contents(runtime):
    """What must read the same in every later release."""
    store, voice = runtime.store, voice_of(runtime)
    items = store.items.all()
    revisions = sum(len(store.items.revisions(item.id)) for item in items)
    return {
        "rows": {
            table: len(list(opened_rows(store, table)))
            for table in SEALED_TABLES
            if table != "records"
        },
        "typed": [len(store.letters.all()), len(store.events.all()), len(items), revisions],
        "people": sorted(person.address.email for person in store.people.all()),
        "open": [
            [item.number, item.kind, item.state, item.title, item.quote]
            for item in store.items.open()
            if summary(voice, show_stored(voice, store, item))
        ],
    }


def main():
    from unittest.mock import patch

    from hermes_proactive.app.care import archive

    folder, data = FIXTURES / __version__, json.loads(DEMO.read_bytes())
    folder.mkdir(parents=True)  # a release's files are never written again
    with staged(Scenario.model_validate(data | {"steps": data["steps"] + MORE})) as player:
        player.play()
        runtime, store = player.stage.runtime, player.stage.runtime.store
        store.execute("PRAGMA locking_mode = NORMAL")  # the copies below open the file anew
        reseal(store, Cipher(PROFILE, KEYS))
        for name, value in {
            "profile": PROFILE,
            "home": HOME,
            "secrets": f"/home/dana/keys/{PROFILE}",
        }.items():
            store.set_meta(name, value)
        store.binding = archive.read_binding(runtime.home.store)
        scrub(store)
        copy_database(runtime.home.store, folder / "store.db")
        write_backup(runtime.home.store, folder / "backup.zip", runtime.clock())
        with patch.object(archive, "read_keys", return_value=KEYS):
            archive.export(runtime, folder / "export.bin", PASSPHRASE)
        save_settings(folder / "config.json", runtime.settings)
        (folder / "contents.json").write_text(json.dumps(contents(runtime), indent=1) + "\n")
    (folder / "store-key").write_text(dump_keys(KEYS))
    shutil.copy(launcher.__file__, folder / "launcher.txt")
    for name in ("engine", "guard"):
        shutil.copy(plugin.SOURCE / f"{name}.py", folder / f"plugin-{name}.txt")


if __name__ == "__main__":
    main()
