"""From the letters of a conversation to its loops: who owes what, and whether it is worth raising.

`tracking` is the way in. It plays the letters in order; each sender acts on what they owe
(`debtor`), then on what they are owed (`creditor`), and then opens new business (`opening`).
Mail in other conversations may close a loop too (`elsewhere`). Last, `judgement` scores whatever
is still open.
"""
