"""Read a corpus's state in a form that tests can compare."""

from annotator import annotations
from annotator.models import Gold
from corpora import texts, verse
from corpora.models import POEM_ORDER, Poem
from corpora.verse import notation


def plain(*stanzas):
    return verse.Poem(
        [verse.Stanza(list(lines), [verse.end_word(line) for line in lines]) for lines in stanzas], id="x"
    )


def poems():
    return list(Poem.objects.order_by(POEM_ORDER))


def shelf():
    """Each poem's stanzas, as lists of lines."""
    return [[[line["text"] for line in unit.lines] for unit in text.stanzas] for text in texts.load(poems())]


def answers(user, scope="stanza"):
    """The schemes of the user's answers that count, by the first line of their unit."""
    found = annotations.counting().filter(annotator=user, unit__scope=scope)
    return {answer.unit.lines[0]["text"]: notation.write(answer.scheme) for answer in found}


def golds():
    found = Gold.objects.filter(unit__retired=False)
    return {each.unit.lines[0]["text"]: notation.write(each.scheme) for each in found}
