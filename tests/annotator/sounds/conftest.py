import pytest

from tests.annotator.explore.helpers import Reader, gold_corpus
from tests.annotator.sounds.helpers import POEMS


@pytest.fixture
def reader(curator):
    return Reader(curator, gold_corpus(*POEMS)).counted()
