"""Poems, written for these tests, with one of each kind of rhyme."""

from tests.annotator.explore.helpers import select
from tests.factories import poem


def german(title, words, scheme, **metadata):
    lines = [f"Die Zeile läuft und endet hier mit {word}" for word in words.split()]
    return poem(lines, schemes=[scheme], title=title, language="de", **metadata)


POEMS = [
    german("Früh", "Blick Sonne Glück Wonne", "abab", author="Ann", year=1700),
    german("Spät", "Nacht Nacht Stück Blick Baum", "aabbc", author="Ann", year=1750),
    german("Heim", "Heim Wein Hand Land", "aabb", author="Ben", year=1750),
    poem(["A taka to bola noc", "a taka to bola moc"], schemes=["aa"], title="Noc", language="sk", year=1750),
]


def texts(response, path):
    return [" ".join(found.text_content().split()) for found in select(response, path)]


def heard(response):
    return texts(response, "//*[contains(@class, 'heard')]")


def counts(reader, what, **query):
    """The numbers of the row "All" in a chart of the tab Kinds."""
    row = reader.table("explore_kinds", what=what, **query)[0]
    return {name.removeprefix("count_"): int(number) for name, number in row.items() if name.startswith("count_")}
