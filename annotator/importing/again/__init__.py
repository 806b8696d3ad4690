"""Load a file that the corpus has seen before, as it was or in a corrected edition.

`origins` finds the stored files that it may come from, and `pairing` their poems that are the same as its own.
`earlier` reads those files again, so that `merging` can tell the file's changes from the curator's.
`comparing` puts this together, `updating` saves the changes, and `schemes` places the file's schemes.
"""
