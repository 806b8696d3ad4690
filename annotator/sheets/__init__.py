"""Sends poems to a co-author as a spreadsheet, and takes it back, or a corrected pairs.csv, as their answers.

`writing` makes the workbook. On the way back, `tables` reads a file's cells, `scheme_rows` or `pair_rows` finds what
they say of each unit, `planning` holds that against the gold, and `saving` stores, undoes and redoes it. `drafts` keeps
an upload between its preview and its saving.
"""
