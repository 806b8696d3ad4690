"""A network with its alphabet, calibration and decoder: all that is needed for some languages."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from corpora.verse import Poem
from corpora.verse.words import end_word
from scoring.srn import _metre, _scansion
from scoring.srn._decoder import Decoder
from scoring.srn._endings import READING, READINGS, Alphabet, Reading
from scoring.srn._links import DISTANCES, WINDOW, Layout, link_features
from scoring.srn._network import Network
from scoring.srn._prior import Prior
from scoring.srn._stress_network import StressNetwork

_BATCH = 128
_MOST_THREADS = 4
_BAND_ROWS = 2048
# The logit for a line without words, which rhymes with nothing.
_SILENT = -12.0


@contextmanager
def one_thread() -> Iterator[int]:
    """Run torch on one thread, since our operations are small. Yield the number that it would have used."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield threads
    finally:
        torch.set_num_threads(threads)


class Submodel(nn.Module):
    """The part of a model for some languages. Fine-tuning adds one and leaves the others as they are."""

    def __init__(
        self,
        alphabet: Alphabet,
        languages: Sequence[str],
        hidden: int,
        prior: Prior,
        reading: Reading = READING,
        *,
        scans: bool = False,
    ) -> None:
        super().__init__()
        self.alphabet, self.languages, self.reading = alphabet, list(languages), reading
        # Whether it has a `StressNetwork`, which is told where the beats of Russian lines fall.
        self.scans = scans
        sizes = len(alphabet.letters), len(languages), hidden
        self.network = StressNetwork(*sizes, dotted=int(alphabet.encode("ё")[0, -1])) if scans else Network(*sizes)
        self.decoder = Decoder(prior)
        # For each language, from (rhyme logit, vowel logit, 1) to logits that start from even odds.
        # Until it has been taught assonance, it finds none.
        plain = torch.tensor([[1.0, 0, 1], [0, 0, _SILENT]])
        self.calibration = nn.Parameter(plain.repeat(len(languages) + 1, 1, 1), requires_grad=False)
        # For some languages, what each of `_metre.KINDS` adds to the rhyme logit of two lines.
        self.metres: dict[str, list[float]] = {}
        self.eval()

    def describe(self) -> dict[str, Any]:
        return {
            "letters": self.alphabet.letters,
            "languages": self.languages,
            "reading": self.reading.number,
            "metres": self.metres,
            "stress": bool(self.network.stress),
            "scans": self.scans,
            "hidden": self.network.lstm.hidden_size,
            "schemes": [[steps, count] for steps, count in sorted(self.decoder.prior.counts.items())],
        }

    @classmethod
    def from_description(cls, data: Mapping[str, Any]) -> "Submodel":
        prior = Prior({tuple(steps): count for steps, count in data["schemes"]})
        reading, scans = READINGS[data.get("reading", 1)], data.get("scans", False)
        submodel = cls(Alphabet(data["letters"]), data["languages"], data["hidden"], prior, reading, scans=scans)
        submodel.metres = data.get("metres", {})
        if data.get("stress") and not scans:
            submodel.network.add_stress()
        return submodel

    def endings(self, poems: Sequence[Poem], language: str) -> list[list[str]]:
        """Return what the network reads of each line of each poem."""
        if self.scans and self.network.stress and language in _metre.LANGUAGES:
            return _scansion.endings_with_beats(poems, self.network.stress, self.alphabet)
        return [self.reading.poem_endings(poem, language) for poem in poems]

    def phrase_ending(self, phrase: str, language: str) -> str:
        """Return what the network reads of a word or phrase from a table of pairs."""
        ending = self.reading.phrase_ending(phrase, language)
        if self.scans and language in _metre.LANGUAGES:
            return _scansion.with_accent(ending, end_word(phrase))
        return ending

    def can_read(self, words: Iterable[str]) -> bool:
        """Return whether the network knows the script of these words."""
        text = "".join(words)
        return self.alphabet.can_read([text]) or self.alphabet.can_read([self.reading.spell(text)])

    def index(self, language: str) -> int:
        return self.languages.index(language) + 1 if language in self.languages else 0

    @torch.no_grad()
    def vectors(self, endings: Sequence[str], language: int) -> Tensor:
        """The network's vectors for each ending, all zero for an ending with nothing to read."""
        letters = torch.from_numpy(self.alphabet.encode(endings))
        vectors = torch.empty(len(endings), *self.network.vector_shape)
        device = self.network.project.weight.device

        @torch.inference_mode()
        def encode(start: int) -> None:
            batch = letters[start : start + _BATCH].to(device)
            vectors[start : start + _BATCH] = self.network.embed(self.network.read(batch, language))

        starts = range(0, len(endings), _BATCH)
        with one_thread() as threads, ThreadPoolExecutor(min(threads, _MOST_THREADS)) as pool:
            list(pool.map(encode, starts) if min(threads, len(starts)) > 1 else map(encode, starts))
        return vectors.mul_((letters[:, -1] > 0)[:, None, None])

    @torch.no_grad()
    def compare(self, first: Tensor, second: Tensor, language: int) -> Tensor:
        """The network's own logits [..., (rhyme, vowels)] for two tensors of vectors."""
        return self._logits(self.network.likeness(first, second), language)

    def _logits(self, cosines: Tensor, language: int) -> Tensor:
        logits = self.network.compare(cosines.to(self.network.project.weight.device), language).cpu()
        return logits.masked_fill_((cosines[..., :1] == 0) & (cosines[..., 1:2] == 0), _SILENT)

    def calibrate(self, logits: Tensor, language: int) -> Tensor:
        """Logits for "rhyme" and for "assonance, if no rhyme"."""
        calibrated = logits @ self.calibration[language, :, :2].T + self.calibration[language, :, 2]
        return calibrated.masked_fill(logits == _SILENT, _SILENT)

    @torch.no_grad()
    def evidence(
        self, vectors: Tensor, rows: Tensor, layout: Layout, language: int, syllables: Sequence[int] = ()
    ) -> Tensor:
        """The decoder's features for lines whose vectors are `vectors[rows]`, and whose `syllables` may be known."""
        above = (torch.arange(len(rows))[:, None] - DISTANCES).clamp(min=0)
        padded = torch.cat([rows[:1].expand(WINDOW), rows])
        cosines = torch.empty(len(rows), WINDOW, self.network.likeness_size)
        # A few thousand lines at a time stay in the processor's cache.
        for start in range(0, len(rows), _BAND_ROWS):
            part = vectors.index_select(0, padded[start : start + _BAND_ROWS + WINDOW])
            for d in range(1, WINDOW + 1):
                cosines[start : start + _BAND_ROWS, d - 1] = self.network.likeness(part[WINDOW:], part[WINDOW - d : -d])
        inside = layout.inside
        logits = torch.zeros(len(rows), WINDOW, 2)
        logits[inside] = self._logits(cosines[inside], language)
        heard = logits[..., 0] != _SILENT
        if syllables and (shifts := self.metres.get(["", *self.languages][language])):
            counts = torch.tensor(syllables)
            logits[..., 0] += torch.tensor(shifts)[_metre.kinds(counts[:, None], counts[above])] * heard
        return link_features(logits, (rows[above] == rows[:, None]) & heard, layout)
