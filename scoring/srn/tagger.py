"""Suggest schemes for poems and score pairs of words."""

import gc
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import torch

from corpora import formats
from corpora.formats import jsonl
from corpora.verse import InputError, Poem
from corpora.verse.language import guess
from scoring.srn._endings import language_code, phrase_ending, stanza_endings
from scoring.srn._joins import find_echoes
from scoring.srn._lexicon import Lexicon, Sounds
from scoring.srn._links import Layout
from scoring.srn._model import Model
from scoring.srn.modelfile import SHIPPED_MODEL, ModelInfo
from scoring.srn.pairs import PairScore, _from_logits
from scoring.srn.suggestion import PoemSuggestion, _Decoded

__all__ = ["Tagger"]

PoemLike = Poem | Mapping[str, Any] | str

# Lines decoded together. The first chunks are smaller, so that results start to come at once.
_FIRST_CHUNK = 2_000
_CHUNK = 32_000


class Tagger:
    def __init__(self, model: Model, info: ModelInfo) -> None:
        self.info = info
        self._model = model
        self._lexicons: dict[str, Lexicon] = {}

    @classmethod
    def load(cls, path: Path | str | None = None) -> Self:
        """Open a model file, by default the shipped one."""
        return cls(*Model.load(Path(path or SHIPPED_MODEL)))

    def tag(self, poem: PoemLike, *, assonance: bool = False, language: str | None = None) -> PoemSuggestion:
        """Takes a Poem, a JSONL record, or text with blank lines between stanzas. `language` replaces the poem's."""
        return next(self.tag_many([poem], assonance=assonance, language=language))

    def tag_many(
        self, poems: Iterable[PoemLike], *, assonance: bool = False, language: str | None = None
    ) -> Iterator[PoemSuggestion]:
        """One suggestion a poem, in order. Much faster than `tag` in a loop; it reads ahead by some thousand poems."""
        chunks = _chunks(_as_poem(poem, language) for poem in poems)
        while True:
            found: dict[int, PoemSuggestion] = {}
            with _collector_paused():
                chunk = next(chunks, [])
                for code, places in _places(language or poem.language for poem in chunk).items():
                    found.update(zip(places, self._suggest([chunk[n] for n in places], code, assonance), strict=True))
            if not chunk:
                return
            yield from (found.pop(n) for n in range(len(chunk)))

    def score_pairs(self, pairs: Iterable[tuple[str, str, str | None]]) -> list[PairScore]:
        """Score (word1, word2, language). A phrase is read by its end."""
        rows = list(pairs)
        found: dict[int, PairScore] = {}
        for code, places in _places(language for _, _, language in rows).items():
            sounds = self._sounds([phrase_ending(word, code) for n in places for word in rows[n][:2]], code)
            firsts = torch.arange(len(places)) * 2
            logits = sounds.logits(firsts, firsts + 1).tolist()
            for n, pair in zip(places, logits, strict=True):
                found[n] = _from_logits(*pair, guess=bool(self.warning(code, rows[n][:2])))
        return [found[n] for n in range(len(rows))]

    def warning(self, language: str | None, words: Iterable[str] = ()) -> str | None:
        """Why the model is out of its depth with this language and these words, if it is."""
        code = language_code(language)
        if not code:
            return "The language is not known, so the model can only guess at the rhymes."
        if code not in self.info.languages:
            return f"The model was not trained on the language “{code}”, so it can only guess at the rhymes."
        if not self._model.expert(code).alphabet.can_read(words):
            return f"The model was not trained on this script for “{code}”, so it can only guess at the rhymes."
        return None

    def _sounds(self, endings: Sequence[str], code: str) -> Sounds:
        code = code if code in self.info.languages else ""
        if code not in self._lexicons:
            expert = self._model.expert(code)
            self._lexicons[code] = Lexicon(expert, expert.index(code))
        return self._lexicons[code].sounds(endings)

    def _suggest(self, poems: Sequence[Poem], code: str, assonance: bool) -> Iterator[PoemSuggestion]:
        endings = [[ending for stanza in poem.stanzas for ending in stanza_endings(stanza, code)] for poem in poems]
        lengths = [[len(stanza.lines) for stanza in poem.stanzas] for poem in poems]
        # One blank line at the end gives the tensors a row even when the poems have none.
        sounds = self._sounds([ending for part in endings for ending in part] + [""], code)
        layout = Layout.of([*lengths, [1]])
        decoder = sounds.expert.decoder
        with torch.inference_mode(), _one_thread():
            features = sounds.expert.evidence(sounds.vectors, sounds.rows, layout, sounds.language)
            band = decoder.band(features, layout.inside)
            steps, scores = decoder.search(band, torch.tensor([n for part in lengths for n in part] + [1]))
            echoes = find_echoes(sounds, layout, steps[:, 0])
        decoded = _Decoded(sounds, band, [beam.tobytes() for beam in steps.T.byte().numpy()], scores.tolist())
        line = stanza = 0
        for n, poem in enumerate(poems):
            yield PoemSuggestion(
                poem,
                decoded,
                first_line=line,
                first_stanza=stanza,
                echoes=echoes.get(n, ()),
                warning=self.warning(code, endings[n]),
                assonance=assonance,
            )
            line, stanza = line + len(endings[n]), stanza + len(poem.stanzas)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A chunk is many small objects without cycles; searching them for garbage takes a fifth of the time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@contextmanager
def _one_thread() -> Iterator[None]:
    """Decoding is many small operations, and waking other threads for each costs more than it saves."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def _places(languages: Iterable[str | None]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for n, language in enumerate(languages):
        places[language_code(language)].append(n)
    return places


def _chunks(poems: Iterable[Poem]) -> Iterator[list[Poem]]:
    chunk, lines, limit = [], 0, _FIRST_CHUNK
    for poem in poems:
        chunk.append(poem)
        lines += 1 + sum(len(stanza.lines) for stanza in poem.stanzas)
        if lines >= limit:
            yield chunk
            chunk, lines, limit = [], 0, min(4 * limit, _CHUNK)
    if chunk:
        yield chunk


def _as_poem(poem: PoemLike, language: str | None) -> Poem:
    if isinstance(poem, Poem):
        return poem
    if isinstance(poem, str):
        options = formats.ReadOptions(language=language, format="text", encoding="utf-8")
        poems = list(formats.read(formats.SourceFile("poem.txt", poem.encode()), options).poems)
        if len(poems) != 1:
            raise InputError(f"The text holds {len(poems)} poems, not one.")
        return poems[0]
    read = jsonl.poem_from_json(dict(poem))
    read.language = read.language or guess(read.lines)
    return read
