"""The figures that Haider and Kuhn (2018) report."""

from scoring.reproduction.sources import ANTIK, DTR, DTR_DEV, ENGLISH, FRENCH, HIPHOP

# Poems, stanzas, lines, words, rhyme pairs, authors, and the mean and median of poems per author.
TABLE_1 = {
    DTR: (1_948, 8_147, 40_523, 251_730, 13_785, 57, 33.5, 31),
    ANTIK: (156, 731, 3_603, 20_412, 1_440, 50, 3.1, 1),
    HIPHOP: (116, 789, 6_390, 52_759, 2_489, 41, 2.8, 3),
    "DTL": (28_275, 74_523, 507_663, 3_557_632, None, 75, 377, 139),
}
# By start, then by the corpus trained on.
TABLE_2 = {"Uniform": {ANTIK: 0.63, DTR: 0.37}, "Orthographic": {ANTIK: 0.77, DTR: 0.71}}
# Accuracy, F1, precision and recall of 4indep.
TABLE_3 = {
    DTR_DEV: (0.976, 0.976, 0.970, 0.981),
    DTR: (0.960, 0.960, 0.954, 0.967),
    ANTIK: (0.961, 0.960, 0.965, 0.956),
    HIPHOP: (0.892, 0.885, 0.948, 0.830),
    ENGLISH: (0.965, 0.965, 0.959, 0.972),
    FRENCH: (0.963, 0.963, 0.960, 0.966),
}
# F1, precision and recall of 4indeph on hip-hop.
WITH_HIPHOP = (0.92, 0.96, 0.89)
ACCURACY = {
    "type23-5000": {DTR: 0.96, ANTIK: 0.94},
    "english-10000": {ENGLISH: 0.96},
    "english-30000": {ENGLISH: 0.97},
    "french": {FRENCH: 0.97},
    "type14": {DTR: 0.93},
    "type11": {DTR_DEV: 0.98, ANTIK: 0.96, HIPHOP: 0.88},
    "clean11": {DTR_DEV: 0.98},
    "4indep": {name: figures[0] for name, figures in TABLE_3.items()},
}
# The share of false rhymes in a sample of DTR's pairs, and the number of pairs that the authors then cleaned.
NOISE = 0.16
CLEANED_PAIRS = 16_440


def stanzas(corpus: str) -> int:
    return TABLE_1[corpus][1]


def rhyme_pairs(corpus: str) -> int | None:
    return TABLE_1[corpus][4]
