from tests.annotator.explore.helpers import Reader, columns, end_words, ending, gold_corpus, select
from tests.factories import poem


def test_partners_come_by_count_with_their_lines(reader):
    table = reader.table("explore_dictionary", word="TIDE,")
    assert columns(table, "partner", "pairs") == [("side", "3"), ("orange", "2"), ("tide", "1"), ("wide", "1")]
    page = reader.get("explore_dictionary", word="tide")
    first = select(page, "//*[@class='partners']/section")[0]
    assert first.findtext("h2") == "tide : side"
    assert "and every boat lies on its side" in first.text_content()
    assert len(end_words(reader.client.get(first.xpath(".//a/@href")[-1]))) == 3
    assert end_words(reader.get("explore_pairs", word="wide", partner="tide")) == ["tide moon hand wide soon land"]
    assert columns(reader.table("explore_dictionary", word="tide", author="Ann"), "partner", "pairs") == [("side", "1")]
    assert "No rhyme on “lake”" in reader.get("explore_dictionary", word="lake").text
    assert end_words(reader.get("explore_pairs", word="tide", partner="nothing")) == []


def test_old_letters_case_and_stars(curator):
    stanzas = [["Der Tag war ſchoͤn,", "wir wollten gehn."], ["Die Nacht iſt Schön", "auf allen Hoͤhn."]]
    reader = Reader(curator, gold_corpus(poem(*stanzas, schemes=["aa", "aa"], language="de"))).counted()
    for typed in ("schön", "ſchoͤn", "SCHO\u0308N"):
        assert columns(reader.table("explore_dictionary", word=typed), "partner") == [("gehn",), ("Hoͤhn",)]

    def listed(typed):
        return select(reader.get("explore_dictionary", word=typed), "//*[@class='words']//a/text()")

    assert listed("") == ["ſchoͤn", "gehn", "Hoͤhn"]
    assert (listed("*hn"), listed("sch"), listed("?ehn"), listed("[a-z]*")) == (["gehn", "Hoͤhn"], ["ſchoͤn"], [], [])


def test_partners_and_lists_are_paged_and_a_long_stanza_is_cut_around_its_pair(curator):
    partners = [f"{letter}ide" for letter in "abcdefghijklmnopqrsuvwxy"]
    reader = Reader(curator, gold_corpus(poem(ending(*partners, "tide"), schemes=["a" * 25]))).counted()
    last = reader.get("explore_dictionary", word="tide", page=2)
    assert select(last, "//*[@class='partners']//h2/text()") == [f"tide : {word}" for word in partners[20:]]
    assert len(reader.table("explore_dictionary", word="tide", page=2)) == 24
    assert "Rows 21 to 24 of 24." in reader.get("explore_dictionary", word="tide", page=2, to="svg").getvalue().decode()
    pairs = reader.get("explore_pairs", word="tide", page=2)
    assert end_words(pairs)[-1] == "vide wide xide yide tide"
    assert "lines 21 to 25 of 25" in pairs.text
