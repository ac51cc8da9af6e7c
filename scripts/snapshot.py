"""Record presence."""

from hermes_proactive.install.launcher import by_hand

if __name__ == "__main__":
    raise SystemExit(by_hand("snapshot", __file__))
