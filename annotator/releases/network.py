"""Write the network of rhymes as GraphML: words as nodes, and an edge for each two words that rhyme.

The counts are those of the rows that the pairs export labels as rhyme, but no pair of lines is listed on the way:
a refrain of a thousand lines makes half a million pairs, and one edge.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from xml.sax.saxutils import escape, quoteattr

from corpora.formats.decoding import without_controls
from corpora.verse import Poem, fold
from corpora.verse.unread import is_unread

# The code for an undetermined language in ISO 639.
NO_LANGUAGE = "und"
_ABOUT = "Each edge counts the pairs of lines in which its two end words rhyme. Exported from Abbacus."
_START = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="label" for="node" attr.name="label" attr.type="string"/>
  <key id="language" for="node" attr.name="language" attr.type="string"/>
  <key id="frequency" for="node" attr.name="frequency" attr.type="int"/>
  <key id="count" for="edge" attr.name="count" attr.type="long"/>
  <key id="weight" for="edge" attr.name="weight" attr.type="double"/>
"""
_UNREAD_KEY = '  <key id="unread" for="edge" attr.name="unread" attr.type="long"/>\n'

Edge = tuple[str, str]


class Network:
    """The rhymes of the poems added so far. A node is a language and a folded word: `de:schön`."""

    def __init__(self) -> None:
        self.spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self.edges = Counter[Edge]()
        self.unread = Counter[Edge]()

    def add(self, poem: Poem) -> None:
        spellings = _whole_end_words(poem)
        nodes = {line: f"{poem.language or NO_LANGUAGE}:{fold(word)}" for line, word in spellings.items()}
        groups = poem.scheme.groups if poem.scheme else ()
        in_poem = _rhymes(groups, 0, nodes)
        across, rhymed = _edges(in_poem, nodes), set[int]().union(*in_poem)
        for stanza, span in zip(poem.stanzas, poem.spans(), strict=True):
            # Within a stanza its own gold counts, which may have been settled in another way than the poem's.
            across.subtract(_edges(_rhymes(groups[span.start : span.stop], span.start, nodes), nodes))
            if stanza.scheme:
                rhymes = _rhymes(stanza.scheme.groups, span.start, nodes)
                rhymed.update(*rhymes)
                self._count(_edges(rhymes, nodes), unread=is_unread(stanza))
        self._count(+across, unread=is_unread(poem))
        for line in sorted(rhymed):
            self.spellings[nodes[line]][spellings[line]] += 1

    def _count(self, edges: Counter[Edge], *, unread: bool) -> None:
        self.edges.update(edges)
        if unread:
            self.unread.update(edges)


def _whole_end_words(poem: Poem) -> dict[int, str]:
    """Return the end words of the lines that are not broken, by their place in the poem, as XML can hold them."""
    found: dict[int, str] = {}
    for stanza, span in zip(poem.stanzas, poem.spans(), strict=True):
        broken = stanza.broken_lines
        found |= {
            span[i]: without_controls(word) for i, word in enumerate(stanza.end_words) if word and i not in broken
        }
    return found


def _rhymes(groups: Sequence[int], start: int, nodes: dict[int, str]) -> list[list[int]]:
    """Return the lines of each group in which at least two have a node. The first line is `start`."""
    members = defaultdict(list)
    for line, group in enumerate(groups, start):
        if line in nodes:
            members[group].append(line)
    return [lines for lines in members.values() if len(lines) > 1]


def _edges(rhymes: Iterable[list[int]], nodes: dict[int, str]) -> Counter[Edge]:
    edges = Counter[Edge]()
    for lines in rhymes:
        times = Counter(nodes[line] for line in lines)
        for one, other in combinations(sorted(times), 2):
            edges[one, other] += times[one] * times[other]
        for node, n in times.items():
            if n > 1:
                edges[node, node] += n * (n - 1) // 2
    return edges


def write(poems: Iterable[Poem], *, title: str = "", notes: Sequence[str] = ()) -> Iterator[str]:
    """Yield the GraphML. Gephi shows a node's `label`, and both it and networkx weigh an edge by `weight`."""
    network = Network()
    for poem in poems:
        network.add(poem)
    yield _START + (_UNREAD_KEY if network.unread else "")
    about = "\n".join(without_controls(text) for text in (title, _ABOUT, *notes) if text)
    yield f'  <graph id="rhymes" edgedefault="undirected">\n    <desc>{escape(about)}</desc>\n'
    for node, spellings in network.spellings.items():
        label, language = spellings.most_common(1)[0][0], node.partition(":")[0]
        data = _data(label=escape(label), language=escape(language), frequency=spellings.total())
        yield f"    <node id={quoteattr(node)}>{data}</node>\n"
    for (one, other), count in network.edges.items():
        data = _data(count=count, weight=count) + (_data(unread=network.unread[one, other]) if network.unread else "")
        yield f"    <edge source={quoteattr(one)} target={quoteattr(other)}>{data}</edge>\n"
    yield "  </graph>\n</graphml>\n"


def _data(**values: object) -> str:
    return "".join(f'<data key="{key}">{value}</data>' for key, value in values.items())
