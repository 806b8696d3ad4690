import pytest

from tests.annotator.explore.helpers import ANTHOLOGY, Reader, gold_corpus


@pytest.fixture
def reader(curator):
    return Reader(curator, gold_corpus(*ANTHOLOGY)).counted()
