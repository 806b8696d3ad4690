import pytest

from scoring.srn.pronouncing import Pronouncer


@pytest.fixture(scope="session")
def pronouncer():
    return Pronouncer.load()
