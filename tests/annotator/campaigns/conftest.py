import pytest

from tests import factories
from tests.annotator.campaigns.helpers import numbered_poems


@pytest.fixture
def anthology(db):
    """21 poems of two stanzas, without labels."""
    return factories.corpus_of(*numbered_poems(21))
