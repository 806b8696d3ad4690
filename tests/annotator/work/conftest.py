import pytest

from tests import factories
from tests.annotator.work.helpers import Student, campaign_of


@pytest.fixture
def units(corpus):
    """Two stanzas of Ebb, and one of The Mill."""
    return factories.stanzas(corpus)


@pytest.fixture
def seminar(corpus, alice, bob, dora):
    """Called with rules, it gives Alice, Bob and Dora at work in a new campaign."""

    def begin(**rules):
        campaign = campaign_of(corpus, alice, bob, dora, **rules)
        return [Student(user, campaign) for user in (alice, bob, dora)]

    return begin
