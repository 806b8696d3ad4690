"""Read a pasted text and have the model judge it. `judge` runs in the model's own process, without Django."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from corpora import formats
from corpora.verse import Poem, end_word, language
from scoring import srn
from scoring.srn.pairs import PairScore
from scoring.tagged import TaggedPoem

if TYPE_CHECKING:
    from scoring.srn import Tagger

_BETWEEN_WORDS = re.compile(r"[\s,;:/|&+~–—]+")


class Question(NamedTuple):
    """Without a `language` it is guessed, and a text too short to tell leans to `readers_language`."""

    text: str
    language: str = ""
    readers_language: str = "en"
    assonance: bool = False


class JudgedPair(NamedTuple):
    words: list[str]
    language: str
    score: PairScore
    warning: str | None
    note: str | None


@dataclass(frozen=True)
class Result:
    """Either a pair or poems; neither if the text holds no verse."""

    model_version: str
    pair: JudgedPair | None = None
    poems: list[TaggedPoem] = field(default_factory=list)


def words_of(text: str) -> list[str]:
    return [word for word in map(end_word, _BETWEEN_WORDS.split(text)) if word]


def as_file(text: str, language_code: str) -> tuple[formats.SourceFile, formats.ReadOptions]:
    """Return the text as a file, and how to read it."""
    options = formats.ReadOptions(language=language_code or None, format="text", encoding="utf-8")
    return formats.SourceFile("pasted.txt", text.encode(errors="replace")), options


def poems_in(text: str, language_code: str) -> list[Poem]:
    """Return the text's poems, or none. The reader's reasons for finding none are about files and their options."""
    try:
        return list(formats.read(*as_file(text, language_code)).poems)
    except formats.ReadError:
        return []


def judge(question: Question, model_file: Path) -> Result:
    """Label two words as a pair, and tag anything longer as poems."""
    tagger = _tagger(model_file)
    if len(words := words_of(question.text)) == 2:
        return Result(tagger.info.version, pair=_judged_pair(words, question, tagger))
    poems = poems_in(question.text, question.language)
    for poem in poems:
        poem.language = poem.language or _likeliest_language(poem.lines, question, tagger)
    suggestions = tagger.tag_many(poems, assonance=question.assonance)
    return Result(tagger.info.version, poems=[TaggedPoem.of(suggestion) for suggestion in suggestions])


def _judged_pair(words: list[str], question: Question, tagger: "Tagger") -> JudgedPair:
    code = question.language or _likeliest_language(words, question, tagger)
    (score,) = tagger.score_pairs([(words[0], words[1], code)])
    return JudgedPair(words, code, score, tagger.warning(code, words), tagger.note(code))


def _likeliest_language(lines: list[str], question: Question, tagger: "Tagger") -> str:
    return language.likeliest(lines, among=tagger.info.languages, favoured=question.readers_language)


@lru_cache(maxsize=1)
def _tagger(model_file: Path) -> "Tagger":
    return srn.Tagger.load(model_file)
