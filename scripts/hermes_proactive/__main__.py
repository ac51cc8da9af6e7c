"""`python -m hermes_proactive` is the command line."""

from hermes_proactive.cli import main

main()
