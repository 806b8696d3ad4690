import pytest

from annotator import gold, importing
from annotator.importing import Item, import_files
from annotator.models import Annotation, Basis, Gold
from corpora import store
from corpora.formats import SourceFile
from corpora.models import Corpus, Poem, Scope, Source, Unit
from corpora.verse import notation
from tests.factories import EBB, MILL, NIGHT, TIDE, corpus_of, jsonl_file, poem, stanzas

pytestmark = pytest.mark.django_db

LABELLED = poem(TIDE, NIGHT, schemes=["abab", "aabb"], id="ebb")


@pytest.fixture
def empty():
    return Corpus.objects.create(name="Empty")


def labels():
    return [(str(a.annotator), notation.write(a.scheme)) for a in Annotation.objects.order_by("pk")]


def test_schemes_become_the_annotations_of_the_source():
    corpus_of(LABELLED)
    assert labels() == [("source", "abab"), ("source", "aabb")]
    assert not Gold.objects.exists()


def test_the_file_itself_is_kept(empty):
    file = jsonl_file(EBB)
    import_files(empty, [Item(file, licence="CC0", label_origin="model-labelled")])
    source = Source.objects.get()
    assert (store.get(source.sha256), source.licence, source.label_origin) == (file.data, "CC0", "model-labelled")


def test_loading_a_file_again_adds_nothing(empty):
    reports = import_files(empty, [Item(jsonl_file(LABELLED)), Item(jsonl_file(LABELLED, name="copy.jsonl"))])
    reports += import_files(empty, [Item(jsonl_file(LABELLED))])
    assert [report.already_loaded for report in reports] == [False, True, True]
    assert (Poem.objects.count(), Source.objects.count(), len(labels())) == (1, 1, 2)


def test_another_annotators_copy_adds_only_its_labels():
    corpus_of(LABELLED, annotator="first")
    corpus_of(poem(TIDE, NIGHT, schemes=["abcb"], id="ebb"), annotator="second")
    assert Poem.objects.count() == 1
    assert labels() == [("first", "abab"), ("first", "aabb"), ("second", "abcb")]


def test_a_corrected_file_adds_a_revision():
    corpus_of(LABELLED)
    corpus_of(poem(TIDE, NIGHT, schemes=["abcb", "aabb"], id="ebb"))
    history = Annotation.objects.order_by("pk")[0].revisions.order_by("number")
    assert [notation.write(revision.scheme) for revision in history] == ["abab", "abcb"]


def test_a_reprint_is_kept_and_reported_as_a_duplicate(empty):
    reprint = EBB | {"id": "later", "year": 2027}
    _, report = import_files(empty, [Item(jsonl_file(EBB)), Item(jsonl_file(reprint, name="reprint.jsonl"))])
    assert report.repeats == {"poems.jsonl": 1}
    assert Poem.objects.get(key="later").duplicate_of.key == "ebb"


def test_a_bad_file_leaves_nothing_and_the_others_load(empty, monkeypatch):
    monkeypatch.setattr(importing.batch, "_BATCH_LINES", 1)
    bad = SourceFile("bad.jsonl", jsonl_file(LABELLED, MILL).data + b'{"stanzas": [\n')
    failed, loaded = import_files(empty, [Item(bad), Item(jsonl_file(MILL))])
    assert failed.error.startswith("bad.jsonl, line 3: ")
    assert (loaded.poems, loaded.duplicates) == (1, 0)
    assert (Poem.with_hidden.count(), Source.objects.count(), labels()) == (1, 1, [])


def test_a_cancelled_import_leaves_nothing(empty):
    def cancel_at_the_second(poems):
        assert not Poem.objects.exists()
        if poems == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_files(empty, [Item(jsonl_file(LABELLED)), Item(jsonl_file(MILL))], progress=cancel_at_the_second)
    assert (Poem.with_hidden.count(), Unit.with_hidden.count(), Source.objects.count(), labels()) == (0, 0, 0, [])


def test_unticked_blocks_stay_out_and_the_whole_poem_scheme_follows():
    whole = EBB | {"poem_groups": [0, 1, 0, 1, 2, 2, 3, 3]}
    corpus = corpus_of(whole, MILL, leave_out={0: [0], 1: None})
    assert [[line["text"] for line in unit.lines] for unit in stanzas(corpus)] == [NIGHT]
    assert notation.write(Annotation.objects.get(unit__scope=Scope.POEM).scheme) == "aabb"


def test_imported_gold_never_overrules_a_curator(carla):
    first = stanzas(corpus_of(EBB))[0]
    gold.assign([(first, notation.parse("abcb"), Basis.CURATOR)], by=carla)
    corpus_of(LABELLED, as_gold=True)
    found = [(notation.write(g.scheme), g.basis) for g in Gold.objects.order_by("pk")]
    assert found == [("abcb", "curator"), ("aabb", "imported")]
