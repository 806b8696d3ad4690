import pytest

from tests.annotator.accepting.helpers import accepted, suggested_corpus


@pytest.fixture
def verses(db):
    return suggested_corpus()


@pytest.fixture
def acceptance(verses, carla):
    """Of eight stanzas, two were read as the sample and six accepted unread."""
    return accepted(verses, carla)
