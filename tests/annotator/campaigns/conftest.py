import pytest

from tests import factories


def word(number):
    """Digits make no difference to a fingerprint."""
    return "".join("abcdefghij"[int(digit)] for digit in str(number))


def numbered_poems(count, *, start=0, schemes=()):
    """Poems of two stanzas, abab and aabb, that differ in their first line."""
    return [
        factories.poem(
            [f"Harbour {word(number)} empties with the tide,", *factories.TIDE[1:]],
            factories.NIGHT,
            id=f"p{number}",
            title=f"Poem {number}",
            schemes=schemes,
        )
        for number in range(start, start + count)
    ]


@pytest.fixture
def anthology(db):
    return factories.corpus_of(*numbered_poems(21))
