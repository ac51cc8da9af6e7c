"""Who sent a mail and to whom. It is settled once, so that all other rules compare plain addresses.

authentication   whether the From header can be believed
relays           the writer behind a group, a forwarder or an alias relay
delivery         the owner's addresses, as delivery and the Sent folder show them
spellings        one address for each mailbox
names            "Becker, Tom" as a name
settle           all of these, applied to a mail
"""
