"""Picture the demo week on its Thursday.

python -m tests.dashboard.screenshot FILE.png [WIDTH HEIGHT light|dark [masked]]
"""

import json
import sys
import threading
from pathlib import Path

from hermes_proactive.dashboard.server import Dashboard
from hermes_proactive.dashboard.view import page_values
from hermes_proactive.model.shipped import PACKAGE
from hermes_proactive.replay.play import staged
from hermes_proactive.replay.scenario import Scenario
from tests.dashboard.chromium import chromium

END = "2027-03-04T15:20"
AFTERNOON = [
    {"at": "2027-03-04T15:00", "presence": {"app": "Figma", "idle": False}},
    {"at": "2027-03-04T15:12", "say": "draft {invoice} Any news on the order number?"},
]


def main(path, width=1200, height=1200, scheme="light", masked=""):
    demo = json.loads((PACKAGE / "replay" / "demo.json").read_bytes())
    steps = [step for step in demo["steps"] if step["at"] < END] + AFTERNOON
    with staged(Scenario.model_validate(demo | {"steps": steps, "end": END})) as player:
        player.play()
        values = page_values(player.stage.runtime, reveal=not masked)
    # A replay has no Hermes, and no sources in its settings.
    absent = ("jobs", "dream", "plugin", "source")
    values["parts"] = [part for part in values["parts"] if part.part not in absent]
    with Dashboard(0, lambda: values) as server, chromium() as browser:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser.emulate(int(width), scheme, int(height))
        browser.call("/url", url=f"http://127.0.0.1:{server.server_port}/")
        browser.submit(server.code)
        Path(path).write_bytes(browser.screenshot())
        server.shutdown()


if __name__ == "__main__":
    main(*sys.argv[1:])
