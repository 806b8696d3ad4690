"""Charts and a rhyme dictionary for a corpus, from its gold or from the model's suggestions.

The figures come from `annotator.counts`. Authors, years and fields are joined to them at each request.
"""
