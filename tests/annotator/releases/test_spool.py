import gc

import pytest

from annotator.gold import reading
from annotator.releases import making
from annotator.releases.spool import Spool, spool_file
from corpora import texts, verse
from tests import factories
from tests.annotator.releases.helpers import files, release_of


def test_spools_share_a_file_and_can_be_read_while_they_grow():
    with spool_file() as file:
        words = Spool(file, ["tide", "side"])
        lengths = Spool(file, (len(word) for word in words))
        words.append("stone")
        assert (list(words), list(lengths), words[-1]) == (["tide", "side", "stone"], [4, 4], "stone")
        assert list(zip(words, words, strict=True)) == [(word, word) for word in ("tide", "side", "stone")]


@pytest.mark.django_db
def test_a_release_does_not_hold_its_poems_in_memory(monkeypatch):
    poems = [factories.poem(factories.TIDE, schemes=["abab"], id=f"spooled {n}", title=str(n)) for n in range(30)]
    corpus, documents, held = factories.corpus_of(*poems, as_gold=True), making._documents, []

    def counting(*arguments):
        gc.collect()
        names = [each.id for each in gc.get_objects() if type(each) is verse.Poem]
        names += [each.poem.key for each in gc.get_objects() if type(each) is texts.Text]
        held.append(sum(name.startswith("spooled") for name in names))
        return documents(*arguments)

    monkeypatch.setattr(reading, "_BATCH_POEMS", 2)
    monkeypatch.setattr(making, "_documents", counting)
    assert files(release_of(corpus))["gold.jsonl"].count(b"\n") == 30
    assert held[0] < 5
