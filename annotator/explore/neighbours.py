"""Find a word's neighbours in the network of rhymes: its commonest partners, and the rhymes among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import ngettext

from annotator.counts import words
from annotator.explore.chart import Row
from annotator.explore.subset import Subset

# More would not be legible on a phone.
MOST_PARTNERS = 12


class Node(NamedTuple):
    folded: str
    spelling: str
    url: str


class Edge(NamedTuple):
    """Two words with the number of their pairs, and the address of their verses."""

    one: Node
    other: Node
    pairs: int
    url: str

    @property
    def title(self) -> str:
        number = ngettext("%s rhyme pair", "%s rhyme pairs", self.pairs) % intcomma(self.pairs)
        return f"{self.one.spelling} : {self.other.spelling}, {number}"


@dataclass(frozen=True)
class Neighbours:
    """`spokes` lead from the word to its partners and `among` join two partners, the commonest first.

    `loop` is the word rhymed with itself, and `left_out` the number of partners that are not drawn.
    """

    word: Node
    spokes: Sequence[Edge]
    among: Sequence[Edge]
    loop: Edge | None
    left_out: int


def find(subset: Subset, word: words.Word, partner_rows: Sequence[Row]) -> Neighbours:
    """Return the word's neighbours in the subset, given the rows of its chart of partners."""

    def node(folded: str, spelling: str) -> Node:
        return Node(folded, spelling, subset.url("explore_dictionary", {"word": folded}))

    def edge(one: Node, other: Node, pairs: int) -> Edge:
        return Edge(one, other, pairs, subset.url("explore_pairs", {"word": one.folded, "partner": other.folded}))

    centre = node(word.folded, word.spelling)
    others = [row for row in partner_rows if row.query["partner"] != word.folded]
    spokes = [edge(centre, node(str(row.query["partner"]), row.label), row.counts[0]) for row in others[:MOST_PARTNERS]]
    loops = (edge(centre, centre, row.counts[0]) for row in partner_rows if row.query["partner"] == word.folded)
    drawn = {spoke.other.folded: spoke.other for spoke in spokes}
    poem_ids = subset.figures.poems.ids[subset.chosen].tolist()
    counts = words.pairs_among(subset.figures.counting, drawn, poem_ids) if len(drawn) > 1 else {}
    among = [edge(drawn[one], drawn[other], pairs) for (one, other), pairs in sorted(counts.items()) if one != other]
    among.sort(key=lambda each: -each.pairs)
    return Neighbours(centre, spokes, among, next(loops, None), len(others) - len(spokes))
