"""Train the weights of the judgement on a folder of labelled mailboxes.

    python3 tests/training/loops FOLDER [--left-out OUT]

It uses only the mailboxes in FOLDER/train, and replaces `templates/weights`. With --left-out it
also writes, for each of them, the weights that the others give, into OUT/NAME. The benchmark
`real_mail` replays those. It builds a venv of its own, since it needs scikit-learn.
"""

import argparse
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
VENV = ROOT / ".cache" / "training"


def read_options():
    parser = argparse.ArgumentParser(prog="python3 tests/training/loops", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--left-out", type=Path, metavar="OUT")
    return parser.parse_args()


def run_in_own_venv():
    from hermes_proactive.install.bootstrap import run_in
    from hermes_proactive.install.venvs import ensure_venv

    pins = [ROOT / "scripts" / "requirements.txt", ROOT / "tests" / "requirements-training.txt"]
    return run_in(lambda: ensure_venv(VENV, pins), ["-I", __file__, *sys.argv[1:]])


def train(folder, left_out):
    from hermes_proactive.app.world.batches import read_mail
    from tests.support.real_mail import training_mailboxes
    from tests.training.loops import context, regression, sentences

    mailboxes = training_mailboxes(folder)
    if not mailboxes:
        return f"There are no mailboxes in {folder / 'train'}."
    words = sentences.common_words(mailboxes)
    by_sentence = {mailbox: sentences.samples_of(mailbox) for mailbox in mailboxes}

    # The second stage must see scores as they are on unseen mail. So each mailbox is read with
    # the first stage's weights from all the others.
    by_context = {}
    for mailbox in mailboxes:
        print(f"Reading {mailbox.name}", flush=True)
        regression.write(
            left_out / mailbox.name, sentences.train(others(by_sentence, mailbox), words)
        )
        letters = [read_mail(mail, mailbox.owner) for mail in mailbox.mails()]
        by_context[mailbox] = context.samples_of(mailbox, letters)
    for mailbox in mailboxes:
        regression.write(left_out / mailbox.name, context.train(others(by_context, mailbox)))

    shipped = ROOT / "templates" / "weights"
    regression.write(shipped, sentences.train(by_sentence.values(), words))
    regression.write(shipped, context.train(by_context.values()))
    return 0


def others(samples_by_mailbox, left_out):
    return [samples for mailbox, samples in samples_by_mailbox.items() if mailbox is not left_out]


def main():
    options = read_options()
    sys.path[:0] = [str(ROOT / "scripts"), str(ROOT)]
    if Path(sys.prefix).resolve() != VENV.resolve():
        return run_in_own_venv()
    with tempfile.TemporaryDirectory() as scratch:
        return train(options.folder, options.left_out or Path(scratch))


if __name__ == "__main__":
    sys.exit(main())
