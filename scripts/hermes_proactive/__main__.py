from hermes_proactive.cli import main

main()
