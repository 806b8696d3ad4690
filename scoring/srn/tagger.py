"""Suggest schemes for poems and score pairs of words."""

import gc
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager, suppress
from functools import cache, lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor

from corpora import formats
from corpora.formats import jsonl
from corpora.verse import InputError, Poem
from corpora.verse.language import guess
from scoring.srn import _metre, processes
from scoring.srn._endings import language_code
from scoring.srn._joins import CrossRhyme, find_cross_rhymes
from scoring.srn._lexicon import Lexicon, Sounds
from scoring.srn._links import Layout
from scoring.srn._model import Model
from scoring.srn._submodel import one_thread
from scoring.srn.modelfile import SHIPPED_MODEL, Labels, ModelInfo
from scoring.srn.pairs import PairScore, _from_logits
from scoring.srn.suggestion import PoemSuggestion, _Decoded

__all__ = ["Tagger"]

PoemLike = Poem | Mapping[str, Any] | str

# Lines decoded together. The first chunks are smaller, so that results start to come at once.
_FIRST_CHUNK = 2_000
_CHUNK = 22_000
_CHUNKS_AHEAD = 3


class _Task(NamedTuple):
    """Poems of one language: for each, its lines' endings and its stanzas' lengths.

    `syllables` has those of all lines, where the model uses them.
    """

    code: str
    endings: list[list[str]]
    lengths: list[list[int]]
    syllables: list[int]


class _Found(NamedTuple):
    steps: list[bytes]
    scores: list[list[float]]
    cross_rhymes: dict[int, list[CrossRhyme]]


class _Part(NamedTuple):
    """The poems of one language in a chunk."""

    places: list[int]
    poems: list[Poem]
    task: _Task
    future: Future[_Found | None] | None


class Tagger:
    def __init__(self, model: Model, info: ModelInfo, path: Path | None = None) -> None:
        self.info = info
        self._model, self._path = model, path
        self._lexicons: dict[str, Lexicon] = {}

    @classmethod
    def load(cls, path: Path | str | None = None) -> Self:
        """Open a model file, by default the shipped one."""
        file = Path(path or SHIPPED_MODEL)
        return cls(*Model.load(file), file.absolute())

    def tag(self, poem: PoemLike, *, assonance: bool = False, language: str | None = None) -> PoemSuggestion:
        """Takes a Poem, a JSONL record, or text with blank lines between stanzas. `language` replaces the poem's."""
        return next(self.tag_many([poem], assonance=assonance, language=language))

    def tag_many(
        self,
        poems: Iterable[PoemLike],
        *,
        assonance: bool = False,
        language: str | None = None,
        helper: Executor | None = None,
    ) -> Iterator[PoemSuggestion]:
        """One suggestion a poem, in order. Much faster than `tag` in a loop; it reads ahead by some thousand poems.

        A `helper`, from `processes.pool(1)`, decodes poems without schemes while this process reads and writes.
        """
        chunks = _chunks(_as_poem(poem, language) for poem in poems)
        started: deque[list[_Part]] = deque()
        while True:
            found: dict[int, PoemSuggestion] = {}
            with _collector_paused():
                for chunk in islice(chunks, (_CHUNKS_AHEAD if helper else 1) - len(started)):
                    started.append(list(self._start(chunk, language, None if assonance else helper)))
                if not started:
                    return
                for part in started.popleft():
                    found.update(zip(part.places, self._suggest(part, assonance), strict=True))
            yield from (found.pop(n) for n in range(len(found)))

    def score_pairs(self, pairs: Iterable[tuple[str, str, str | None]]) -> list[PairScore]:
        """Score (word1, word2, language). A phrase is read by its end."""
        rows = list(pairs)
        found: dict[int, PairScore] = {}
        for code, places in _places(language for _, _, language in rows).items():
            read = self._model.submodel(code).phrase_ending
            sounds = self._sounds([read(word, code) for n in places for word in rows[n][:2]], code)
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
        if not self._model.submodel(code).can_read(words):
            return f"The model was not trained on this script for “{code}”, so it can only guess at the rhymes."
        return None

    def note(self, language: str | None) -> str | None:
        """Return a caution if the language was learnt from poems without labels."""
        code = language_code(language)
        if self.info.labels.get(code) is Labels.NONE:
            return f"The model learnt the language “{code}” from poems without labels, so its accuracy is unmeasured."
        return None

    def _sounds(self, endings: Sequence[str], code: str) -> Sounds:
        code = code if code in self.info.languages else ""
        if code not in self._lexicons:
            submodel = self._model.submodel(code)
            self._lexicons[code] = Lexicon(submodel, submodel.index(code))
        return self._lexicons[code].sounds(endings)

    def _start(self, chunk: Sequence[Poem], language: str | None, helper: Executor | None) -> Iterator[_Part]:
        for code, places in _places(language or poem.language for poem in chunk).items():
            poems = [chunk[n] for n in places]
            submodel = self._model.submodel(code)
            endings = submodel.endings(poems, code)
            lengths = [[len(stanza.lines) for stanza in poem.stanzas] for poem in poems]
            counted = [line for poem in poems for line in poem.lines] if code in submodel.metres else []
            task = _Task(code, endings, lengths, _metre.syllables(counted))
            future = None
            # Weighing a poem's own scheme needs the evidence, which is too large to send back.
            if helper and self._path and not any(poem.has_scheme for poem in poems):
                with suppress(BrokenExecutor):
                    future = helper.submit(_search_elsewhere, self._path, self.info.version, task)
            yield _Part(places, poems, task, future)

    def _search(self, task: _Task) -> tuple[_Found, tuple[Sounds, Tensor]]:
        # One blank line at the end gives the tensors a row even when the poems have none.
        sounds = self._sounds([ending for part in task.endings for ending in part] + [""], task.code)
        layout = Layout.of([*task.lengths, [1]])
        decoder = sounds.submodel.decoder
        with torch.inference_mode(), one_thread():
            syllables = task.syllables and [*task.syllables, 0]
            features = sounds.submodel.evidence(sounds.vectors, sounds.rows, layout, sounds.language, syllables)
            band = decoder.band(features, layout.inside)
            steps, scores = decoder.search(band, torch.tensor([n for part in task.lengths for n in part] + [1]))
            cross_rhymes = find_cross_rhymes(sounds, layout, steps[:, 0])
        return _Found([beam.tobytes() for beam in steps.T.byte().numpy()], scores.tolist(), cross_rhymes), (
            sounds,
            band,
        )

    def _suggest(self, part: _Part, assonance: bool) -> Iterator[PoemSuggestion]:
        _, poems, task, future = part
        here = cache(partial(self._search, task))
        # Whatever went wrong in the helper is done here instead, or fails here with its cause.
        steps, scores, cross_rhymes = (future and not future.exception() and future.result()) or here()[0]
        decoded, code, endings = _Decoded(steps, scores, lambda: here()[1]), task.code, task.endings
        line = stanza = 0
        for n, poem in enumerate(poems):
            yield PoemSuggestion(
                poem,
                decoded,
                first_line=line,
                first_stanza=stanza,
                cross_rhymes=cross_rhymes.get(n, ()),
                warning=self.warning(code, endings[n]),
                note=self.note(code),
                assonance=assonance,
            )
            line, stanza = line + len(endings[n]), stanza + len(poem.stanzas)


_load_once = lru_cache(maxsize=1)(Tagger.load)


def _search_elsewhere(path: Path, version: str, task: _Task) -> _Found | None:
    """Decode in the helper process. Return None if the model file has been replaced meanwhile."""
    tagger = _load_once(path)
    # While there are many new words to encode, the other process only waits.
    torch.set_num_threads(processes.cores())
    with _collector_paused():
        return tagger._search(task)[0] if tagger.info.version == version else None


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
