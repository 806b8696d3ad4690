import io
import re

import numpy as np
import pytest
from openpyxl import load_workbook

from annotator.explore.compare.subjects import SUBJECTS
from annotator.explore.intervals import Sample
from annotator.models.own_forms import OwnForm
from tests.annotator.explore.helpers import (
    ANTHOLOGY,
    Reader,
    columns,
    ending,
    gold_corpus,
    pdf_text,
    records,
    select,
    sonnet,
    sonnets,
    whole,
)
from tests.factories import TIDE, poem

PAGE, VERSES = "explore_compare", "explore_compare_verses"
INPUTS = {"word": "light", "first_line": 1, "last_line": 4}


@pytest.fixture
def reader(curator):
    return Reader(curator, gold_corpus(*sonnets())).counted()


def by_sex(reader):
    return {"count": "sestets", "by": f"f{reader.corpus.fields.get().pk}"}


def text(response, path="//main"):
    return " ".join(" ".join(found.text_content() for found in select(response, path)).split())


def left_out(response):
    return {item.label: item.number for item in response.context["chart"].left_out}


def test_sestets_by_a_field_with_their_difference(reader):
    query = by_sex(reader)
    table = reader.table(PAGE, **query)
    assert columns(
        table, "group", "poems_counted", "count_cdecde", "left_out", "resampled_authors", "resampled_poems"
    ) == [
        ("All", "25", "12", "3", "8", "1"),
        ("f", "12", "10", "1", "4", "0"),
        ("m", "12", "2", "2", "4", "0"),
        ("Without a value", "1", "0", "0", "0", "1"),
        ("f − m", "", "", "", "", ""),
    ]
    authors = np.arange(4)
    (expected,) = Sample(authors, np.full(4, 3), np.array([authors, 0 * authors, [3, 2, 3, 2]]), 1).intervals
    assert (float(table[1]["low_cdecde"]), float(table[1]["high_cdecde"])) == pytest.approx(expected, abs=1e-6)
    assert (table[3]["low_cdecde"], table[4]["share_cdecde"]) == ("", "0.666667")

    assert table[4]["share_cdcdcd"] == "-0.666667"
    assert (
        records(reader.get(PAGE, **query, to="csv", semicolons="on"), delimiter=";")[4]["share_cdcdcd"] == "-0,666667"
    )

    page = reader.get(PAGE, **query, share="cdecde")
    assert left_out(page) == {
        "Not marked across stanzas": 1,
        "With another number of lines": 1,
        "Of 14 lines, but no sonnet": 1,
    }
    finding = text(page, "//blockquote")
    assert finding.startswith(
        "In the corpus Harbour, the share of “cdecde” among the sestets of sonnets is 83.3% for “f” (10 of 12) "
        "and 16.7% for “m” (2 of 12). The difference is +66.7 percentage points (95% interval "
    )
    assert "from resampling 4 authors and 4 authors). The interval includes zero" in finding
    assert "“f” rests mostly on a few authors" in finding

    printed = pdf_text(reader.get(PAGE, **query, share="cdecde", to="pdf"))
    for part in ("Harbour", "From gold", "Counted on", "Poems counted: 25", "jackknife", "no sonnet (1)", "+66.7"):
        assert part in printed
    sheet = load_workbook(io.BytesIO(reader.get(PAGE, **query, to="xlsx").getvalue())).active
    assert dict(zip(*list(sheet.values)[:3:2], strict=True))["low_cdecde"] == pytest.approx(expected.low)

    chosen = reader.get(PAGE, **query, share="cdecde", group1="m")
    back = reader.client.get(chosen.context["chart"].list_url).context["back"]
    assert text(reader.client.get(back), "//blockquote") == text(chosen, "//blockquote")

    sestets = reader.get(VERSES, **query, group="m", share="cdecde")
    assert text(sestets, "//ul[@class='remarks']//a") == "Finnz Halz"
    assert text(sestets, "//*[contains(@class, 'marked')]/*[@class='letter']") == " ".join("cdecde" * 2)


def test_each_subject_counts_its_own_thing(reader):
    def ranking(count, **more):
        return columns(reader.table(PAGE, count=count, by="none", **more), "value", "count")

    assert ranking("poem_schemes")[:3] == [("abbaabbacdcdcd", "12"), ("abbaabbacdecde", "12"), ("abab", "1")]
    assert ranking("octaves") == [("abbaabba", "25")]
    assert ranking("forms")[0] == ("Petrarchan sonnet", "26")
    assert ranking("sestets", language="de") == [("ccdeed", "1")]
    # Gold for single stanzas is enough for lines within one.
    assert ranking("lines", first_line=1, last_line=4) == [("abba", "26"), ("aabb", "1"), ("abab", "1")]
    assert ranking("lines", first_line=2, last_line=3, poem_lines=4) == [("ab", "1")]
    assert ranking("lines", first_line=1, last_line=4, form="couplets") == [("aabb", "1")]
    assert ranking("schemes", form="any_sonnet")[0] == ("abba", "52")
    assert ranking("partners", word="LIGHT", author="Eli") == [("night", "3"), ("sight", "1")]
    by_language = reader.table(PAGE, count="sestets", by="language")
    assert columns(by_language, "group", "poems_counted")[1:3] == [("de", "1"), ("en", "24")]


def test_a_sonnet_in_a_curators_own_form_stays_among_the_sonnets(curator):
    corpus = gold_corpus(sonnet("French", "ccdeed"), sonnet("Italian", "cdecde"), poem(TIDE, schemes=["abab"]))
    OwnForm.objects.create(corpus=corpus, name="French sonnet", pattern="abba abba ccd eed")
    OwnForm.objects.create(corpus=corpus, name="Quatrain", pattern="abab")
    table = Reader(curator, corpus).counted().table(PAGE, count="forms", by="none", form="any_sonnet")
    assert sorted(columns(table, "value", "count")) == [("French sonnet", "1"), ("Petrarchan sonnet", "1")]


def test_a_ranking_passes_over_the_poems_that_are_left_out(curator):
    reader = Reader(curator, gold_corpus(sonnet("Only", "cdecde"), poem(TIDE, title="Without gold"))).counted()
    assert columns(reader.table(PAGE, count="forms", by="none"), "value", "count") == [("Petrarchan sonnet", "1")]
    assert "nothing to count" in text(reader.get(PAGE, count="lines", first_line=20, last_line=21, by="none"))


def test_a_clear_difference_is_called_so_and_one_long_work_makes_none(curator):
    def work(author, letters, year, stanzas=1):
        lines = [
            [f"{author} {'la ' * (year - 1699 + number)} {line}" for line in ending(*["tide", "wide", "side", "ride"])]
            for number in range(stanzas)
        ]
        return whole(letters, *lines, author=author, year=year)

    names = [f"Poet {letter}" for letter in "ABCDEFGHIJKL"]
    poems = [work(name, letters, year) for name in names for letters, year in (("abab", 1700), ("aabb", 1750))]
    poems += [work(name, "abab", 1800) for name in names]
    poems += [
        work("Epic", "".join(f"a{n}a{n}b{n}b{n}" for n in range(2, 42)), 1800, 40),
        work("Alone", "abab", 1850),
        work("Alone", "aabb", 1851),
    ]
    reader = Reader(curator, gold_corpus(*poems)).counted()

    def finding(second, **more):
        return text(reader.get(PAGE, years=50, share="aabb", group1="1700–1749", group2=second, **more), "//blockquote")

    assert "excludes zero: the share is higher for “1750–1799”" in finding("1750–1799")
    assert "−76.9 percentage points" in finding("1800–1849") and "includes zero" in finding("1800–1849")
    assert "Over half of “1800–1849” comes from one author or poem (Epic, 77%)" in finding("1800–1849")
    assert "12 authors and 2 poems" in finding("1850–1899") and "is by Alone" in finding("1850–1899")
    assert "for “All others” (53 of 66)" in finding("")
    assert "has no interval, since a group has only one poem" in finding("1750–1799", author="Poet A")
    # The scheme of a long poem is too long for an address.
    page = reader.get(PAGE, count="poem_schemes", by="none")
    url = page.context["chart"].url(page.context["chart"].rows[-1])
    assert "lines 1 to 28 of 160" in text(curator.get(url))


def test_neither_one_author_nor_the_pick_of_many_shares_makes_a_finding(curator):
    def quatrains(year, authors, schemes):
        return [
            whole(letters, [f"{'la ' * (year - 1700 + number)}{line}" for line in TIDE], author=author, year=year)
            for number, (author, letters) in enumerate(zip(authors, schemes, strict=True))
        ]

    names, rare = [f"Poet {number}" for number in range(12)], ["abba", "aaaa", "abcb", "abac"]
    poems = quatrains(1700, names, ["abab"] * 8 + rare)
    poems += quatrains(1750, [f"Later {name}" for name in names], ["abab"] + ["aabb"] * 11)
    poems += quatrains(1800, ["Alone"] * 12, ["aabb"] * 12)
    reader = Reader(curator, gold_corpus(*poems)).counted()

    def page(second, **more):
        return reader.get(PAGE, years=50, group1="1700–1749", group2=second, **more)

    assert "all 6 shares that are compared, the groups differ in: aabb." in text(page("1750–1799"), "//blockquote")
    assert len(select(page("1750–1799"), "//td/strong")) == 1
    assert "only if this share was chosen beforehand" in text(page("1750–1799", share="abab"))
    alone = page("1800–1849")
    assert "a single author cannot show that the groups differ. All of “1800–1849” is by Alone." in text(alone)
    assert not select(alone, "//td/strong")


def test_two_groups_are_compared_in_their_own_commonest_values(curator):
    elsewhere = ["aabb", "aaaa", "abcb", "abac", "abcd", "aaab", "abbb", "aaba"] * 2
    schemes = {"Ada": ["abab"], "Bea": ["abba"], "Cora": elsewhere}
    works = [(author, letters) for author, own in schemes.items() for letters in own]
    poems = [
        whole(letters, [f"{'la ' * number}{line}" for line in TIDE], author=author)
        for number, (author, letters) in enumerate(works)
    ]
    page = Reader(curator, gold_corpus(*poems)).counted().get(PAGE, by="author", group1="Ada", group2="Bea")
    assert "the share of “abab” among stanzas is 100.0% for “Ada”" in text(page, "//blockquote")
    assert "ranked by their numbers in “Ada” and “Bea”" in text(page)
    chart = page.context["chart"]
    assert [column.code for column in chart.columns[:2]] == ["abab", "abba"]
    rest = list(chart.cells(chart.rows[0]))[-1]
    assert rest.number == curator.get(rest.url).context["page"].paginator.count == 4


def test_a_group_that_is_named_like_the_missing_or_the_others_keeps_its_poems(curator):
    schools = {"Ada": "(none)", "Bea": "(others)", "Cora": "Saxon"}
    poems = [sonnet(name, "cdecde", school=school) for name, school in schools.items()]
    reader = Reader(curator, gold_corpus(*poems, sonnet("Dora", "cdecde"))).counted()
    chart = reader.get(PAGE, **by_sex(reader)).context["chart"]
    listed = {row.label: text(curator.get(chart.url(row)), "//ul[@class='remarks']//a") for row in chart.rows[1:]}
    assert listed == {"(none)": "Ada", "(others)": "Bea", "Saxon": "Cora", "Without a value": "Dora"}


def test_every_number_leads_to_as_many_verses(curator):
    reader = Reader(curator, gold_corpus(*sonnets()[18:], *ANTHOLOGY)).counted()
    # The filter cuts a period in two.
    queries = [{"count": key, "years": 100, "first_year": 1701, **INPUTS} for key in SUBJECTS]
    queries += [{"count": "schemes", "by": "language", "group1": "en"}, {"count": "forms", "by": "none"}]
    for query in queries:
        page = reader.get(PAGE, **query)
        chart, contrast = page.context["chart"], page.context.get("contrast")
        rows = contrast.rows if contrast else chart.rows[-1:]
        links = {cell.url: cell.number for row in rows for cell in [*chart.cells(row)][-2:]}
        links |= {item.url: item.number for item in chart.left_out[:2]} | {chart.list_url: chart.total}
        assert chart.total, query
        for url, number in links.items():
            listed = curator.get(url)
            assert re.search(r"in this list: (\d+)", listed.text)[1] == str(number), url
            assert len(select(listed, "//*[@class='unit entry']")) == min(number, 20), url


def test_print_gives_in_full_a_name_that_the_chart_must_shorten(curator):
    name = "МИХАИЛ САЛТЫКОВ-ЩЕДРИН ст."
    reader = Reader(curator, gold_corpus(whole("abab", TIDE, author=name))).counted()
    printed = pdf_text(reader.get(PAGE, by="author", to="pdf"))
    assert "…" in printed and f"In full: {name}" in printed


def test_a_wrong_or_stale_address_says_what_is_wrong(reader):
    cases = [
        ({"count": "metres"}, "asks for “metres”, which is not offered"),
        ({"by": "moon"}, "asks for “moon”"),
        ({"form": "own99"}, "asks for “own99”"),
        ({"by": "f999999"}, "a field that has been deleted"),
        ({"count": "partners"}, "Please fill this in"),
        ({"count": "partners", "word": "zebra"}, "does not have “zebra”"),
        ({"count": "lines", "first_line": 9, "last_line": 3}, "last line is before the first"),
        ({"count": "lines", "first_line": 9, "last_line": 14, "poem_lines": 12}, "ends before the last line"),
        ({"count": "lines", "first_line": 90, "last_line": 99}, "nothing to count"),
        ({"first_year": 1800, "last_year": 1700}, "last year is before the first"),
        ({"author": "Nobody"}, "nothing to count"),
        ({"share": "zzz"}, "has the value “zzz”"),
        ({"by": "author", "group1": "Zoe"}, "no group “Zoe”"),
        ({"by": "author", "group1": "Ada", "group2": "Ada"}, "two different groups"),
        ({"by": "author", "group1": "Ada", "author": "Ada"}, "nothing to count in “All others”"),
        ({"word": "x\0", "first_line": "left over"}, "Stanza schemes by period"),
    ]
    for query, message in cases:
        assert message in text(reader.get(PAGE, **query)), query
    for query in ({"group": "Zoe"}, {"outside": "Zoe"}, {"share": "Zoe"}, {"left_out": "Zoe"}):
        assert "“Zoe”" in text(reader.get(VERSES, **query))


def test_the_other_charts_have_intervals_too(reader):
    same = [reader.table(route, by="author")[1] for route in ("explore", PAGE)]
    assert len({(row["low_abba"], row["high_abba"], row["resampled_poems"]) for row in same}) == 1
    for route, code in (
        ("explore_ranking", "stanzas"),
        ("explore_unrhymed", "rhymed"),
        ("explore_dictionary", "pairs"),
    ):
        row = reader.table(route, word="light")[0]
        assert float(row[f"low_{code}"]) < float(row[f"share_{code}"]) <= float(row[f"high_{code}"])
        assert row["resampled_authors"] == "8"
    assert select(reader.get("explore_purity"), "//*[@class='whisker']")
