"""Kinds of rhyme on the site. `scoring.kinds` works them out from words' sounds.

A worker stores the sounds (`estimates`), and a curator corrects them (`corrections`, `preview`, `views`). `hearing`
turns them into a poem's cadences and kinds, which `measures` counts and `shown` sets beside the verse.
"""
