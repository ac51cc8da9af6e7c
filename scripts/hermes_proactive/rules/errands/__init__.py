"""The deadlines of daily life: bills, renewals, things to confirm or sign, and notes to oneself.

finding      which mail is looked into, and what its letter keeps
demands      an errand or a receipt in an organisation's words
structured   the same in schema.org data
amounts      sums of money
notes        the owner's dated notes
senders      whose letters belong together
tracking     from one sender's letters to the deadlines that are open
items        the item of one
"""
