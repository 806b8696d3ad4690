"""A small anthology, written for these tests, with one of each case that counting must tell apart."""

import csv
import io

from django.urls import reverse
from lxml import html
from pypdf import PdfReader

from annotator.counts import freshness
from annotator.explore import pair_scores
from corpora import jobs
from corpora.models import Job
from corpora.verse import notation
from tests import factories
from tests.factories import NIGHT, TIDE, WHEEL, poem


def ending(*words):
    return [f"and so the line runs on to {word}" for word in words]


def whole(letters, *stanzas, **metadata):
    groups = list(notation.parse(letters).groups)
    return poem(*stanzas, poem_groups=groups, **metadata)


ANN, BEN = {"author": "Ann"}, {"author": "Ben"}
ANTHOLOGY = [
    poem(TIDE, NIGHT, schemes=["abab", "aabb"], title="Ebb", year=1700, **ANN),
    poem(WHEEL, ending("garden", "window"), ending("sun"), schemes=["abba", "ab", "a"], year=1705, **ANN),
    # Tercets that rhyme only with each other, and a stanza that rhymes with nothing.
    whole("abcabcde", *(ending(*words.split()) for words in ("tide moon hand", "wide soon land", "river table")),
          title="Tercets", year=1750, **BEN),
    poem(ending("side", "tide", "tide", "orange"), schemes=["aaaa"], title="Echo", year=1750, **BEN),
    poem(ending("lake", "fate"), ending("bell", "well"), schemes=["AA"], title="Undated"),
    poem(["The cart has lost a wheel, over-", "turned beside the field of clover"], schemes=["aa"], year=1750, **BEN),
    poem(ending("noc", "moc"), schemes=["aa"], language="sk", year=1750, **BEN),
    poem(TIDE, NIGHT, schemes=["abab", "aabb"], title="Ebb again", year=1700, **BEN),
]  # fmt: skip


def gold_corpus(*poems, **options):
    return factories.corpus_of(*poems, as_gold=True, **options)


def run_counting():
    """Only Explore's own jobs, since it must not depend on stored suggestions."""
    while job := Job.objects.filter(kind__in=[freshness.JOB, pair_scores.JOB], state=Job.State.QUEUED).first():
        jobs.execute(job.pk, may_retry=False)
        job.refresh_from_db()
        assert job.state != Job.State.FAILED, job.error


class Reader:
    """A curator on the pages of one corpus."""

    def __init__(self, client, corpus):
        self.client, self.corpus = client, corpus

    def get(self, route="explore", **query):
        return self.client.get(reverse(route, args=[self.corpus.pk]), query)

    def counted(self, **query):
        self.get(**query)
        run_counting()
        return self

    def table(self, route="explore", **query):
        return records(self.get(route, to="csv", **query))


def records(response, **dialect):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig")), **dialect))


def pdf_text(response):
    assert response["Content-Type"] == "application/pdf"
    return " ".join(PdfReader(io.BytesIO(response.getvalue())).pages[0].extract_text().split())


def columns(table, *names):
    return [tuple(row[name] for name in names) for row in table]


def select(response, path):
    return html.fromstring(response.text).xpath(path)


def end_words(response):
    """Of each entry of a list."""
    entries = select(response, "//*[@class='unit entry']")
    return [" ".join(end.text_content() for end in entry.xpath(".//*[@class='end']")) for entry in entries]


def sonnet(name, sestet, *, across=True, **metadata):
    """A sonnet with the octave abbaabba, whose lines begin with its name. Its gold covers the poem, or each stanza."""
    letters = "abbaabba" + sestet
    rhymes = {"a": "ight", "b": "ay", "c": "ore", "d": "ell", "e": "ine"}
    lines = [
        f"{name} goes on to {onset}{rhymes[letter]}" for onset, letter in zip("lmsnfdrtbwchgp", letters, strict=True)
    ]
    spans = [slice(0, 4), slice(4, 8), slice(8, 11), slice(11, 14)]
    stanzas = [lines[span] for span in spans]
    if across:
        return whole(letters, *stanzas, title=name, **metadata)
    return poem(*stanzas, schemes=[letters[span] for span in spans], title=name, **metadata)


def sonnets():
    """Four women, who mostly end in cdecde, four men, who mostly do not, and what a count of sestets leaves out."""
    found = []
    for number, author in enumerate(["Ada", "Bea", "Cora", "Dora", "Eli", "Finn", "Gus", "Hal"]):
        sex, usual, rare = ("f", "cdecde", "cdcdcd") if number < 4 else ("m", "cdcdcd", "cdecde")
        for turn, sestet in enumerate([usual, usual, rare if number % 2 else usual]):
            found.append(sonnet(f"{author}{'xyz'[turn]}", sestet, author=author, year=1700 + 12 * turn, sex=sex))
    couplets = ending(*(onset + rhyme for rhyme in ("ell", "ay", "ight", "ore", "ine", "and", "ill") for onset in "sl"))
    return [
        *found,
        sonnet("Apart", "cdecde", across=False, author="Ada", year=1700, sex="f"),
        sonnet("Nameless", "ccdeed", language="de"),
        poem(couplets, schemes=["aabbccddeeffgg"], title="Couplets", author="Eli", year=1700, sex="m"),
        poem(TIDE, schemes=["abab"], title="Short", author="Eli", year=1700, sex="m"),
    ]
