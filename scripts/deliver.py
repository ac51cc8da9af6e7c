"""Recheck, word and send what the gate has passed."""

from hermes_proactive.install.launcher import by_hand

if __name__ == "__main__":
    raise SystemExit(by_hand("deliver", __file__))
