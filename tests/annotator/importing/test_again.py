"""Loading a file again, as it was or in a corrected edition."""

import pytest

from annotator.editing import changes, edits, removals
from annotator.importing import Again, Item, import_files
from annotator.metadata import changes as details_changes
from annotator.models import Annotation, Gold
from annotator.models.metadata import DetailsChange
from corpora import texts
from corpora.formats import SourceFile
from corpora.models import Corpus, Poem, Source
from corpora.verse import notation
from tests.factories import EBB, MILL, NIGHT, TIDE, WHEEL, annotate, campaign_for, jsonl_file, poem, stanzas

pytestmark = pytest.mark.django_db

FROST = [
    "The frost has drawn upon the pane",
    "a forest no one planted there,",
    "and noon will cut it down again",
    "and leave the morning window bare.",
]
BOOK = {"EBB": [TIDE, NIGHT], "THE MILL": [WHEEL]}


@pytest.fixture
def corpus():
    return Corpus.objects.create(name="Shelf")


def book(poems=BOOK, name="book.txt", replace=("", "")):
    parts = ("\n\n".join([title, *map("\n".join, verses)]) for title, verses in poems.items())
    return SourceFile(name, "\n\n\n\n".join(parts).replace(*replace).encode())


def load(corpus, file, again=Again.KEEP, **item):
    (report,) = import_files(corpus, [Item(file, again=again, **item)], suggest=False)
    assert not report.error, report.error
    return report


def lines(title):
    return texts.load([Poem.objects.get(title=title)])[0].plain().lines


def correct(title, number, text):
    stored = Poem.objects.get(title=title)
    line = texts.whole_lines(texts.load([stored])[0].stanzas)[number]
    edits.edit(stored, changes.Change("correct", line["id"], text=text), version=stored.version)


def gold():
    return [notation.write(each.scheme) for each in Gold.objects.filter(unit__retired=False).order_by("unit")]


def test_a_corrected_edition_adds_no_copies_and_changes_nothing_unasked(corpus):
    load(corpus, book())
    report = load(corpus, book(replace=("a gull", "a tern")))
    assert (report.poems, report.matched, report.not_updated, report.updated) == (0, 2, 1, 0)
    assert lines("EBB") == TIDE + NIGHT


def test_an_update_keeps_the_answers_on_unchanged_stanzas(corpus, alice):
    load(corpus, book(), licence="CC0")
    campaign = campaign_for(corpus, alice)
    before = [annotate(unit, alice, "abab", campaign).pk for unit in stanzas(corpus)]
    edition = book({"FROST": [FROST], "EBB": [NIGHT, TIDE], "THE MILL": [WHEEL]}, replace=("the hill", "the lane"))
    load(corpus, edition)
    report = load(corpus, edition, Again.UPDATE)
    assert (report.poems, report.updated) == (0, 2)
    assert (lines("EBB"), lines("THE MILL")[-1]) == (NIGHT + TIDE, "but shadows walking down the lane.")
    assert [Annotation.objects.get(pk=pk).state == "submitted" for pk in before] == [True, True, False]
    assert len({poem.key for poem in Poem.objects.all()}) == 3
    (source,) = {poem.source for poem in Poem.objects.all()}
    assert (source.sha256, source.licence, Source.objects.count()) == (Item(edition).checksum(), "CC0", 2)


def test_an_update_is_an_edit_that_can_be_undone(corpus):
    load(corpus, book())
    load(corpus, book(replace=("a gull", "a tern")), Again.UPDATE)
    stored = Poem.objects.get(title="EBB")
    edits.undo(stored, version=stored.version)
    assert lines("EBB") == TIDE + NIGHT


def test_an_update_keeps_what_the_curator_corrected_and_overwriting_does_not(corpus):
    load(corpus, book())
    correct("EBB", 0, "The harbour drains with every tide,")
    Poem.objects.filter(title="THE MILL").update(title="Mill")
    edition = book(replace=("the herring", "the mackerel"))
    assert load(corpus, edition, Again.UPDATE).updated == 1
    assert lines("EBB")[::7] == ["The harbour drains with every tide,", "the mackerel turn and do not sleep."]
    assert lines("Mill") == WHEEL
    assert load(corpus, edition, Again.OVERWRITE).updated == 2
    assert (lines("EBB")[0], lines("THE MILL")) == (TIDE[0], WHEEL)


def test_gold_goes_to_the_poem_whose_lines_were_edited(corpus):
    file = jsonl_file(poem(TIDE, NIGHT, WHEEL, schemes=["abab", "aabb", "abba"], title="Ebb"))
    load(corpus, file)
    correct("Ebb", 0, "The harbour drains with every tide,")
    correct("Ebb", 4, "The keeper climbs to trim the lamp")
    report = load(corpus, file, as_gold=True)
    assert (Poem.objects.count(), gold(), report.unfit_labels, report.not_updated) == (1, ["abab", "abba"], 1, 0)


def test_a_split_poem_is_found_in_its_parts(corpus):
    whole = poem(TIDE, NIGHT, schemes=["abab", "aabb"], title="Ebb") | {"poem_groups": [0, 1, 0, 1, 2, 2, 3, 3]}
    load(corpus, jsonl_file(whole))
    edits.split(Poem.objects.get(), stanzas(corpus)[1].pk, title="Night", version=0)
    report = load(corpus, jsonl_file(whole), Again.UPDATE, as_gold=True)
    assert (report.poems, report.updated, report.unfit_labels) == (0, 0, 0)
    assert sorted(gold()) == ["aabb", "aabb", "abab", "abab"]
    assert (lines("Ebb"), lines("Night")) == (TIDE, NIGHT)


def test_new_schemes_follow_the_updated_text(corpus):
    load(corpus, jsonl_file(poem(TIDE, id="ebb")))
    load(corpus, jsonl_file(poem(TIDE, NIGHT, schemes=["abab", "aabb"], id="ebb")), Again.UPDATE, as_gold=True)
    assert (Poem.objects.count(), gold()) == (1, ["abab", "aabb"])


def test_a_year_given_with_the_second_upload_is_taken_on_request_and_can_be_undone(corpus):
    load(corpus, book())
    assert load(corpus, book(), year=1890).not_updated == 2
    report = load(corpus, book(), Again.UPDATE, year=1890)
    assert ([poem.year for poem in Poem.objects.all()], Source.objects.count()) == ([1890, 1890], 1)
    details_changes.undo(DetailsChange.objects.get(pk=report.details_change))
    assert [poem.year for poem in Poem.objects.all()] == [None, None]


def test_new_fields_and_titles_are_taken_and_empty_ones_erase_nothing(corpus):
    load(corpus, jsonl_file(EBB | {"genre": "song"}, MILL))
    load(corpus, jsonl_file(EBB | {"title": "Low Water", "year": None}, MILL | {"genre": "elegy"}), Again.UPDATE)
    found = list(Poem.objects.order_by("pk").values_list("title", "year", "fields"))
    assert found == [("Low Water", 2026, {"genre": "song"}), ("The Mill", 2026, {"genre": "elegy"})]


def test_a_renamed_edition_is_recognised(corpus):
    three = BOOK | {"FROST": [FROST]}
    load(corpus, book(three))
    report = load(corpus, book(three, name="book final (2).txt", replace=("a gull", "a tern")), Again.UPDATE)
    assert (report.poems, report.updated) == (0, 1)


def test_another_book_of_the_same_name_changes_nothing(corpus):
    load(corpus, book())
    report = load(corpus, book({"FROST": [FROST]}), Again.OVERWRITE)
    assert (report.poems, report.updated, report.missing, lines("EBB")) == (1, 0, 0, TIDE + NIGHT)


def test_a_poem_that_the_edition_lacks_stays_and_a_removed_one_stays_away(corpus):
    load(corpus, book(BOOK | {"FROST": [FROST]}))
    removals.remove(corpus, poem_ids=[Poem.objects.get(title="FROST").pk])
    report = load(corpus, book({"EBB": [TIDE, NIGHT], "FROST": [FROST]}), Again.UPDATE)
    assert (report.missing, report.removed_before) == (1, 1)
    assert sorted(poem.title for poem in Poem.objects.all()) == ["EBB", "THE MILL"]


def test_variants_can_be_added_as_poems_of_their_own(corpus):
    load(corpus, book())
    report = load(corpus, book(replace=("a gull", "a tern")), Again.SEPARATE)
    assert (report.poems, report.matched, Poem.objects.filter(title="EBB").count()) == (1, 1, 2)


def test_a_file_from_an_earlier_release_counts_as_loaded(corpus):
    load(corpus, book())
    source = Source.objects.get()
    del source.options["read"]["corrections"]
    source.save()
    assert load(corpus, book()).already_loaded
