"""A corpus's rhymes, counted a poem at a time and kept current in the database.

A job (`updating`) counts the poems that are due (`freshness`, `counting`) and writes their rows (`storing`). Pages open
them with `reading`, ask for one of the `measures`, and get from any number to its verses by `listing`.
"""
