import pytest

from scoring.srn import Tagger


@pytest.fixture(scope="session")
def tagger():
    return Tagger.load()
