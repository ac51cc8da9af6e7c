"""Reads mail for what is asked, promised and due. Pure: no clock, no network, no store.

`reader.read` takes one mail through these steps, and makes a Letter of it:

    origin                    did a person write it?
    markup, quoting           which words are the sender's own? (with history, attributions)
    lines, sentences          where does each sentence end?
    dates, deadlines          which days does it name? (with grammar, moments, days, zones)
    requests, acts, people    what does it do, and to whom?
    occasions                 does it wish a happy birthday, or agree to a meeting?

`thread.fold` then plays a thread's letters in order, and gives its loops.

The words are all in `templates/languages`. `languages`, `notation` and `patterns` load them.
"""
