from collections import Counter

import networkx as nx
from django.core.management import call_command

from annotator.releases import network
from corpora.verse import Poem, Problem, Scheme, Stanza, fold, notation
from tests.annotator.releases.helpers import export, release_of, rows
from tests.annotator.releases.test_exports import HARD
from tests.factories import corpus_of


def graph_of(*poems):
    return nx.parse_graphml("".join(network.write(poems, title="Tides & <times>\x00")))


def counts(graph, key="count"):
    return {tuple(sorted(ends)): value for *ends, value in graph.edges(data=key)}


def stanza(words, letters, **more):
    return Stanza(words.split(), scheme=notation.parse(letters), **more)


def test_the_edges_are_the_rhymes_of_the_pairs_export(db, tmp_path):
    corpus = corpus_of(*HARD, name="Hard", as_gold=True)
    expected = Counter(
        tuple(sorted(f"{row['language'] or 'und'}:{fold(row[key])}" for key in ("word1", "word2")))
        for row in rows(export(corpus, "pairs"))
        if row["label"] == "rhyme"
    )
    call_command("export_gold", "--corpus", "Hard", "--out", tmp_path / "rhymes.graphml")
    graph = nx.read_graphml(tmp_path / "rhymes.graphml")
    assert type(graph) is nx.Graph
    assert counts(graph) == counts(graph, "weight") == expected
    assert counts(nx.parse_graphml(export(corpus, "graphml", "--release", release_of(corpus).number))) == expected


def test_a_node_is_a_folded_word_of_one_language():
    german = [stanza("ſchoͤn Höhn Hand", "aab"), stanza("schön Höhn schön", "aaa"), stanza("Hand Land Fall", "aaA")]
    broken = stanza("hand land stand- 1914", "aaaa", problems=[Problem("broken_line", "", 2)])
    graph = graph_of(Poem(german, language="de"), Poem([broken, Stanza(["no", "gold"])], language="en"))
    assert counts(graph) == {
        ("de:höhn", "de:schön"): 3,
        ("de:schön", "de:schön"): 1,
        ("de:hand", "de:land"): 1,
        ("en:hand", "en:land"): 1,
    }
    assert len(graph) == 6
    assert graph.nodes["de:schön"] == {"label": "schön", "language": "de", "frequency": 3}
    assert graph.nodes["de:hand"] == {"label": "Hand", "language": "de", "frequency": 1}


def test_any_end_word_makes_well_formed_xml_and_no_gold_an_empty_graph():
    odd = stanza("one two", "aa", end_words=["<a & \"b'>", "c\x01\td\ufffe"])
    assert dict(graph_of(Poem([odd])).nodes(data="label")) == {"und:<a & \"b'>": "<a & \"b'>", "und:c\td": "c\td"}
    assert len(graph_of()) == 0


def test_a_refrain_is_counted_without_listing_its_pairs_and_unread_ones_apart():
    stanzas = [stanza("tide side", "aa") for _ in range(5000)]
    graph = graph_of(Poem(stanzas, scheme=Scheme([0] * 10_000), extra={"basis": "unread"}))
    assert graph["und:tide"]["und:side"] == {"count": 5000**2, "weight": 5000**2, "unread": 5000**2 - 5000}
    assert graph["und:tide"]["und:tide"]["count"] == 5000 * 4999 // 2
