"""From a mail in Dovecot, through a real gateway and Telegram's adapter, to one reply."""

import json
import re
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from hermes_proactive.model.home import Home
from hermes_proactive.wiring import open_runtime
from tests.app.actions.test_real_hermes import ask
from tests.install.test_real_loop import afternoon_zone
from tests.support.chat import OWNER
from tests.support.dovecot import PASSWORD
from tests.support.hermes import real_hermes, wait_for
from tests.support.mail import ME, message_id, raw_mail
from tests.support.mail_account import MailAccount
from tests.support.writes import CODE

pytestmark = [pytest.mark.hermes, pytest.mark.writers]


def test_a_request_is_answered_from_the_chat_and_its_loop_closes(dovecot, smtp, tmp_path):
    account, zone = MailAccount(dovecot, smtp), ZoneInfo(afternoon_zone())
    now = datetime.now(zone)
    hello = {"sender": ME, "to": "priya@example.org", "subject": "Hello"}
    account.receive(raw_mail("old", "Hello.", sent_at=now - timedelta(9), **hello), "Sent")
    request = f"Could you send me the quote by {now + timedelta(hours=2):%H:%M} today?"
    account.receive(raw_mail("a", request, sent_at=now))

    with real_hermes(tmp_path, "telegram") as hermes:
        who = ["--me", ME, "--timezone", zone.key, "--channel", "telegram", "--owner", str(OWNER)]
        hermes.proactive("setup", "--yes", *who, "--active", "--hermes", hermes.executable)
        (hermes.home / "cron" / "jobs.json").unlink()  # the test says when a job runs
        done = hermes.proactive(*account.arguments(), *account.write_options(), text=PASSWORD)
        setting, path = re.search("To send them, put (.*) in (/.*)", done.stdout).groups()
        Path(path).write_text(
            json.dumps(json.loads(Path(path).read_text()) | json.loads(f"{{{setting}}}"))
        )
        hermes.start_gateway()
        hermes.call(hermes.python, hermes.home / "scripts" / "proactive-sync.py")
        wait_for(lambda: any("Priya" in message.text for message in hermes.server.messages))

        *preview, last = ask(hermes, "draft 1 Here is the quote: 400 euros.", CODE)
        assert "priya@example.org" in preview[0] and not account.delivered()
        ask(hermes, f"go {CODE.search(last)[0]}", "^Done")
        ask(hermes, f"go {CODE.search(last)[0]}", "wrong, used")
        with open_runtime(Home(hermes.home)) as runtime:
            assert runtime.store.items.by_number(1).state == "settled"
        assert not hermes.server.model_calls

    (mail,) = account.delivered()
    assert mail["In-Reply-To"] == message_id("a")
    assert mail.get_content().strip() == "Here is the quote: 400 euros."
    assert [copy["Message-ID"] for copy in account.sent()].count(mail["Message-ID"]) == 1
