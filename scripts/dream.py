"""Do the night and weekly work that is due."""

from hermes_proactive.install.launcher import by_hand

if __name__ == "__main__":
    raise SystemExit(by_hand("dream", __file__))
