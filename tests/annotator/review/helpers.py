from annotator.editing import changes, edits
from annotator.models import Gold
from annotator.models.review import Item
from annotator.review import checking, decisions
from annotator.review.desk import open_unit
from corpora import texts
from corpora.models import Poem, Scope, Unit
from corpora.verse import notation
from tests import factories


def ending_in(words, opening="the line goes on to"):
    return [f"{opening} {word}" for word in words.split()]


def labelled(*stanzas, name="Harbour", language="en", **item):
    """A corpus with one poem for each (end words, source scheme)."""
    poems = [
        factories.poem(
            ending_in(words, f"verse {notation.letter(n) * 3} ends in"), schemes=[letters], language=language
        )
        for n, (words, letters) in enumerate(stanzas)
    ]
    corpus = factories.corpus_of(*poems, name=name, **item)
    checking.check(corpus)
    return corpus


def whole_poem(corpus):
    texts.add_whole_units(corpus.poems.all())
    return Unit.objects.filter(poem__corpus=corpus, scope=Scope.POEM).earliest("poem")


def gold_of(unit):
    found = Gold.objects.filter(unit=unit).first()
    return found and (notation.write(found.scheme), found.basis)


def codes(unit):
    item = Item.objects.filter(unit=unit, open=True).first()
    return set(item.codes.split()) if item else set()


def correct(unit, index, text):
    poem = Poem.objects.get(pk=unit.poem_id)
    edits.edit(poem, changes.Change("correct", unit.line_ids[index], text=text), version=poem.version)
    unit.refresh_from_db()


def settle(unit, letters, by, pairs=()):
    return decisions.confirm(unit, notation.parse(letters), by, seen=open_unit(unit).stamp, pairs=pairs)
