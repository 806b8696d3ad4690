"""Charts and a rhyme dictionary for a corpus, from its gold or from the model's suggestions.

A job counts the corpus into a file (`index_builder`), and the pages read only that (`index`).
"""
