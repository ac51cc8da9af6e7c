"""Which wording of a phrase applies. A language's files then hold only sentences with gaps.

A phrase such as `items.promise` has a function here, and a sentence in each language for each of
its variants: `promise-dated`, `promise-undated` and so on. Each module lists its functions in
`CHOICES`. Owners override phrases by name, so names and their values stay as they were released.
"""
