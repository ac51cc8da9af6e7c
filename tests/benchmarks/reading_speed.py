"""Time the reader against the standard library's parser: `python -m tests.benchmarks.reading_speed [MBOX]`."""

import email.policy
import mailbox
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from datetime import timedelta

from hermes_proactive.adapters.sources.mail.mime import parse_mail
from hermes_proactive.rules import reading
from tests.rules.reading import samples


def best(work, repeats=5):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def with_stdlib(raw):
    message = email.message_from_bytes(raw, policy=email.policy.default)
    body = message.get_body(("plain", "html"))
    return [
        message[name] for name in ("from", "to", "cc", "date", "subject", "message-id")
    ], body and body.get_content()


def import_time():
    """In a fresh interpreter that has loaded the records, with bytecode cached as in an installation."""
    code = "import time, hermes_proactive.model.letters; t = time.process_time(); import hermes_proactive.rules.reading"
    with tempfile.TemporaryDirectory() as cache:
        command = [
            sys.executable,
            "-E",
            "-X",
            f"pycache_prefix={cache}",
            "-c",
            f"{code}; print(time.process_time() - t)",
        ]
        return min(
            float(subprocess.run(command, capture_output=True, check=True).stdout) for _ in range(6)
        )


def fold_time(letters, size):
    thread = [
        replace(
            one,
            envelope=replace(
                one.envelope, message_id=f"<{n}>", sent_at=samples.MONDAY + timedelta(hours=n)
            ),
        )
        for n, one in enumerate(letters * (size // len(letters)))
    ]
    return best(lambda: reading.fold(thread, samples.OWNER), 2)


def main():
    if len(sys.argv) > 1:
        box = mailbox.mbox(sys.argv[1], create=False)
        raws = [box.get_bytes(key) for key in box.iterkeys()]
    else:
        raws = [raw for thread in samples.threads() for raw in samples.as_bytes(thread)]
    mails = [parse_mail(raw) for raw in raws]
    parsing = best(lambda: [with_stdlib(raw) for raw in raws])
    read = best(lambda: [reading.read(mail, samples.OWNER) for mail in mails])
    print(
        f"read: {1000 * read / len(mails):.2f} ms a mail, {read / parsing:.2f} times the standard library's parsing"
    )
    print(f"import: {1000 * import_time():.0f} ms")
    turns = [(samples.TOM, "Could you send the file by Friday?"), (samples.DANA, "Attached.")]
    short, long = (fold_time(samples.exchange(*turns), size) for size in (500, 5000))
    print(f"fold: {1000 * long:.0f} ms for 5,000 letters, {long / short:.1f} times a tenth of them")
    worst = (0, 0, "")
    for name, unit in samples.HOSTILE.items():
        small, large = (samples.hostile_mail(unit, size) for size in (100_000, 1_000_000))
        times = [
            best(lambda mail=mail: reading.read(mail, samples.OWNER), 2) for mail in (small, large)
        ]
        worst = max(worst, (times[1], times[1] / times[0], name))
    print(
        f"slowest hostile 1 MB mail ({worst[2]}): {1000 * worst[0]:.0f} ms, {worst[1]:.1f} times a tenth of it"
    )


if __name__ == "__main__":
    main()
