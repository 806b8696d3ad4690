from urllib.parse import parse_qs, urlsplit

from tests.annotator.explore.helpers import Reader, end_words, ending, gold_corpus, select
from tests.factories import poem

RARE = [f"{start}ide" for start in (*"bhrwn", "gl", "gu", "pr", "sl", "ch", "countrysideandallthatliesbeyondthediv")]
DRAWING = "//*[@class='drawing neighbours narrow']"


def rhymed(author, *groups):
    stanzas = [ending(*group.split()) for group in groups]
    return poem(*stanzas, schemes=["a" * len(stanza) for stanza in stanzas], author=author, language="en")


def edges(page):
    """Each edge's title, with its thickness and address."""
    links = select(page, f"{DRAWING}/a[path]")
    return {link.findtext("title"): (float(link[-1].get("stroke-width")), link.get("href")) for link in links}


def test_a_words_page_draws_its_partners_and_their_rhymes_within_the_filter(curator):
    ann = rhymed("Ann", "tide side", "tide side", "tide side wide", "tide tide", "side side", "wide far")
    ben = rhymed("Ben", "side wide", "moon moon", *(f"tide {word}" for word in RARE), "tide zide", "zide side")
    reader = Reader(curator, gold_corpus(ann, ben)).counted()

    page = reader.get("explore_dictionary", word="tide")
    found = edges(page)
    assert len(found) == 12 + 2
    assert found["tide : side, 3 rhyme pairs"][0] > found["side : wide, 2 rhyme pairs"][0]
    assert found["side : wide, 2 rhyme pairs"][0] > found["tide : tide, 1 rhyme pair"][0]
    assert "Further partners, not drawn: 1." in page.text
    assert select(page, f"{DRAWING}/a[title='{RARE[-1]}']/text/text()")[-1].endswith("divide")
    assert select(page, "//*[@class='words among']//a/text()") == ["side : wide"]

    page = reader.get("explore_dictionary", word="tide", author="Ann")
    found = edges(page)
    assert sorted(found) == [
        *["side : wide, 1 rhyme pair", "tide : side, 3 rhyme pairs"],
        *["tide : tide, 1 rhyme pair", "tide : wide, 1 rhyme pair"],
    ]
    assert "not drawn" not in page.text
    assert end_words(curator.get(found["side : wide, 1 rhyme pair"][1])) == ["tide side wide"]
    (link,) = select(page, f"{DRAWING}/a[title='wide']/@href")
    assert parse_qs(urlsplit(link).query).items() >= {"word": ["wide"], "author": ["Ann"]}.items()
    assert "wide : far, 1 rhyme pair" in edges(curator.get(link))

    assert not select(reader.get("explore_dictionary", word="moon"), DRAWING)
