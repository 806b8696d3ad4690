import pytest

from tests import factories

OCTAVE = [
    "The ferry waits an hour upon the tide,",
    "the driver folds his paper, and the light",
    "goes slowly off the fields on either side,",
    "till nothing but the water is in sight.",
    "We hear the engine turn, and then we slide",
    "away from land and out into the night,",
    "and all the cars stand close, and cold, and deep",
    "in salt and diesel, and the children sleep.",
]
SLIPPED = [*OCTAVE[:4], "We hear the engine turn, and then we go", *OCTAVE[5:]]
FREE = ["I left the window", "open, and a moth", "came in to read", "over my shoulder."]


@pytest.fixture
def mixed(db):
    """An octave by suggestion, an irregular one by gold, couplets, an abba quatrain and free verse."""
    poems = {
        "octave": factories.poem(OCTAVE),
        "slipped": factories.poem(SLIPPED, schemes=["abab-bcc"]),
        "couplets": factories.poem(factories.NIGHT),
        "mill": factories.poem(factories.WHEEL),
        "free": factories.poem(FREE),
    }
    return factories.corpus_of(*(p | {"id": key, "title": key, "year": 1700} for key, p in poems.items()), as_gold=True)
