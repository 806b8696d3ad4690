import pytest

from tests import factories
from tests.annotator.releases.helpers import set_gold


@pytest.fixture
def gilded(corpus):
    """The corpus with gold of three bases on its three stanzas."""
    golds = [("abab", "curator"), ("aabb", "agreed"), ("abba", "assisted")]
    for unit, (letters, basis) in zip(factories.stanzas(corpus), golds, strict=True):
        set_gold(unit, letters, basis)
    return corpus
