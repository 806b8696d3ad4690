"""The API's route for trying the model on a text."""

from typing import Any

from ninja import Router, Schema

from annotator.api.common import SchemeOut, cleaned
from annotator.trying import asking, reading
from annotator.trying.forms import MOST_CHARACTERS, MOST_LINES, TryForm
from annotator.web.access import Request
from corpora.verse import Label
from scoring.tagged import TaggedPoem

router = Router(tags=["try"])


class TryIn(Schema):
    text: str
    language: str | None = None
    assonance: bool = False


class JudgedPairOut(Schema):
    words: list[str]
    language: str
    label: Label
    p_rhyme: float
    p_assonance: float
    warning: str | None
    note: str | None


class TaggedStanzaOut(Schema):
    lines: list[str]
    end_words: list[str]
    scheme: SchemeOut
    confidence: float


class TaggedPoemOut(Schema):
    title: str | None
    author: str | None
    language: str
    scheme: SchemeOut
    confidence: float
    stanzas: list[TaggedStanzaOut]
    warning: str | None
    note: str | None


class TryOut(Schema):
    model_version: str
    pair: JudgedPairOut | None
    poems: list[TaggedPoemOut]


@router.post(
    "/try",
    response=TryOut,
    description=f"Two words get a label in `pair`, verse gets schemes in `poems`. Nothing is stored. The limits are "
    f"{MOST_LINES} lines, {MOST_CHARACTERS:,} characters, and {asking.TRIES_A_MINUTE} tries a minute (then 429).",
)
def try_it(request: Request, data: TryIn) -> dict[str, Any]:
    result = asking.ask(request.user, **cleaned(TryForm(data.dict())), assonance=data.assonance)
    pair = _pair(result.pair) if result.pair else None
    return {"model_version": result.model_version, "pair": pair, "poems": [_poem(each) for each in result.poems]}


def _pair(pair: reading.JudgedPair) -> dict[str, Any]:
    score = pair.score
    return pair._asdict() | {"label": score.label, "p_rhyme": score.p_rhyme, "p_assonance": score.p_assonance}


def _poem(tagged: TaggedPoem) -> dict[str, Any]:
    poem = tagged.poem
    stanzas = [
        {"lines": stanza.lines, "end_words": stanza.end_words, "scheme": part.scheme, "confidence": part.confidence}
        for stanza, part in zip(poem.stanzas, tagged.stanzas, strict=True)
    ]
    return {
        "title": poem.title,
        "author": poem.author,
        "language": poem.language,
        "scheme": tagged.whole.scheme,
        "confidence": tagged.whole.confidence,
        "stanzas": stanzas,
        "warning": tagged.warning,
        "note": tagged.note,
    }
