import pytest

from tests.annotator.solo.helpers import Bench, suggest


@pytest.fixture
def bench(curator, corpus):
    """Carla works through the corpus. The model is least sure of The Mill, and wrong about it."""
    suggest(corpus, ("abab", 0.99), ("aabb", 0.8), ("abab", 0.5))
    return Bench(curator, corpus)
