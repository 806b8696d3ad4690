"""Fit the decoder and the calibration on examples that the network has not learnt by heart."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from corpora.verse import Label, Scheme
from scoring.srn import _metre
from scoring.srn._decoder import IMPOSSIBLE, Path
from scoring.srn._links import WINDOW, Layout
from scoring.srn._prior import Prior, count_schemes, within_window
from scoring.srn._steps import Steps, to_steps
from scoring.srn._submodel import Submodel
from scoring.srn.training._batches import Pair, Passage
from scoring.srn.training._examples import Examples, Piece
from scoring.srn.training._learner import rate_at

_BATCH_LINES = 256
_EPOCHS = 4
_COPIES = 3
# A corpus with more than this share of single stanzas shows too little of whole poems.
_LOOSE = 0.9
# More would cost poetry's imperfect rhymes, which look like assonances.
_ASSONANCE_WEIGHT = 0.06


def scheme_prior(examples: Iterable[Examples], earlier: Mapping[Steps, float]) -> Prior:
    pieces = (piece for part in examples for piece in part.pieces)
    counts = count_schemes([to_steps(stanza.scheme.groups) for stanza in piece] for piece in pieces)
    return Prior({steps: counts.get(steps, 0) + earlier.get(steps, 0) for steps in sorted({*counts, *earlier})})


def _free_verse(stanza: Passage, random: Random) -> Passage:
    """One line of each group, and now and then one more, because free verse has stray rhymes too."""
    lines = sorted({group: line for line, group in enumerate(stanza.scheme.groups)}.values())[:8]
    stray = [random.randrange(lines[-1] + 1)] if random.random() < 0.4 else []
    return stanza.select(sorted({*lines, *stray}))


def with_rare_forms(pieces: Sequence[Piece], random: Random) -> Iterator[Piece]:
    """Corpora of rhyme have little free verse and few odd schemes, so make some from their lines."""
    for piece in _COPIES * list(pieces):
        yield piece
        chance = random.random()
        if chance < 0.06:
            yield [s.select(random.sample(range(len(s.endings)), len(s.endings))[:12]) for s in piece[:3]]
        elif chance < 0.12:
            yield [_free_verse(stanza, random) for stanza in piece[:6]]
        elif chance < 0.2:
            yield [random.choice(piece)]


def _longer_poems(pieces: Sequence[Piece], random: Random) -> Iterator[Piece]:
    """Put single stanzas of one scheme together, with and without breaks, so that they teach longer poems too.

    Most stanzas with unrhymed lines are left out: their labels often lack a rhyme that a poem's form would show.
    """
    by_scheme = defaultdict(list)
    for (stanza,) in (piece for piece in pieces if len(piece) == 1):
        groups = stanza.scheme.groups
        if all(groups.count(group) > 1 for group in groups) or random.random() < 0.15:
            by_scheme[groups].append(stanza)
    for stanzas in by_scheme.values():
        for _ in range(len(stanzas) // 4):
            poem = random.sample(stanzas, random.randint(2, min(6, len(stanzas))))
            yield poem if random.random() < 0.5 else [run_on(poem)]


def run_on(stanzas: Sequence[Passage]) -> Passage:
    """Join stanzas into one, in which no rhyme leads from one of them to another."""
    groups = [(n, group) for n, stanza in enumerate(stanzas) for group in stanza.scheme.groups]
    syllables = [count for stanza in stanzas for count in stanza.syllables]
    return Passage([ending for stanza in stanzas for ending in stanza.endings], Scheme(groups), syllables)


def _logits(submodel: Submodel, pairs: Sequence[tuple[str, str]], language: str) -> Tensor:
    known: dict[str, int] = {}
    rows = torch.tensor([known.setdefault(ending, len(known)) for pair in pairs for ending in pair], dtype=torch.long)
    vectors = submodel.vectors(list(known), submodel.index(language))
    return submodel.compare(vectors[rows[::2]], vectors[rows[1::2]], submodel.index(language))


def _features(submodel: Submodel, pieces: Sequence[Piece], language: str) -> tuple[Tensor, Tensor]:
    """The features as a band, and which of its cells are inside a stanza."""
    known: dict[str, int] = {}
    rows = [known.setdefault(ending, len(known)) for piece in pieces for stanza in piece for ending in stanza.endings]
    layout = Layout.of([[len(stanza.endings) for stanza in piece] for piece in pieces])
    index = submodel.index(language)
    syllables = [count for piece in pieces for stanza in piece for count in stanza.syllables]
    features = submodel.evidence(submodel.vectors(list(known), index), torch.tensor(rows), layout, index, syllables)
    band = torch.zeros(len(rows), WINDOW, features.shape[1])
    band[layout.inside] = features
    return band, layout.inside


def fit_decoder(submodel: Submodel, held: Mapping[str, Examples], random: Random, *, rate: float) -> None:
    """Fit the decoder on each language's examples, and on poems that are made of them."""
    pieces = {language: list(with_rare_forms(part.pieces, random)) for language, part in held.items() if part.pieces}
    if not pieces:
        return
    for language, part in pieces.items():
        if sum(len(piece) == 1 for piece in held[language].pieces) > _LOOSE * len(held[language].pieces):
            part.extend(_longer_poems(held[language].pieces, random))
    fit_decoder_on(submodel, pieces, random, rate=rate)


def fit_decoder_on(
    submodel: Submodel, pieces: Mapping[str, Sequence[Piece]], random: Random, *, rate: float, fewest_steps: int = 0
) -> None:
    """Fit the decoder on just these pieces of each language."""
    bands = [_features(submodel, part, language) for language, part in pieces.items()]
    features, inside = (torch.cat(tensors) for tensors in zip(*bands, strict=True))
    decoder = submodel.decoder.train()
    stanzas = [stanza for part in pieces.values() for piece in part for stanza in piece]
    path = decoder.path([within_window(to_steps(stanza.scheme.groups)) for stanza in stanzas])
    optimizer = torch.optim.AdamW([{"params": decoder.parameters()}], weight_decay=0.02)
    torch.manual_seed(random.getrandbits(32))
    steps = max(fewest_steps, _EPOCHS * len(features) // _BATCH_LINES)
    for step in range(steps):
        lines = torch.randint(len(features), (_BATCH_LINES,))
        band = decoder.band(features[lines][inside[lines]], inside[lines])
        chances = decoder.follow(band, Path(*(part[lines] for part in path)))
        optimizer.param_groups[0]["lr"] = rate * rate_at(step / steps)
        optimizer.zero_grad()
        (-chances.clamp(min=IMPOSSIBLE / 2).mean()).backward()  # type: ignore[no-untyped-call]
        optimizer.step()
    decoder.eval()


def stanza_pairs(examples: Examples) -> Iterator[Pair]:
    for stanza in examples.stanzas:
        for line in range(1, len(stanza.endings)):
            for above in range(max(0, line - 4), line):
                first, second = sorted([stanza.endings[above], stanza.endings[line]])
                yield Pair(first, second, stanza.scheme.label(above, line))


def fit_metre(submodel: Submodel, language: str, held: Examples) -> None:
    """Estimate how much the lengths of two lines say about their rhyme, beyond what their endings say."""
    links = [
        (stanza, above, line)
        for stanza in held.stanzas
        for line in range(len(stanza.syllables))
        for above in range(max(0, line - 4), line)
    ]
    if not links:
        return
    logits = _logits(submodel, [(stanza.endings[i], stanza.endings[j]) for stanza, i, j in links], language)[:, :1]
    kinds = _metre.kinds(*torch.tensor([(stanza.syllables[i], stanza.syllables[j]) for stanza, i, j in links]).T)
    known = functional.one_hot(kinds, len(_metre.KINDS))[:, 1:]
    rhyme = torch.tensor([stanza.scheme.label(i, j) is Label.RHYME for stanza, i, j in links])
    # The logit's slope, a weight for each known kind, and the constant.
    fitted = torch.tensor([1.0] + [0.0] * len(_metre.KINDS))
    _regress(torch.cat([logits, known], 1), rhyme, [(~rhyme, 1)], fitted)
    submodel.metres[language] = [0.0, *(round(shift, 2) for shift in (fitted[1:-1] / fitted[0]).tolist())]


def fit_calibration(submodel: Submodel, language: str, held: Examples, learnt: Examples) -> None:
    """Make the probabilities right for new pairs of which half are linked."""
    seen = {pair[:2] for pair in stanza_pairs(learnt)}
    verse = [pair for pair in dict.fromkeys(stanza_pairs(held)) if pair[:2] not in seen and pair.first != pair.second]
    pairs, index = verse + held.pairs, submodel.index(language)
    if not pairs:
        return
    logits = _logits(submodel, [pair[:2] for pair in pairs], language)
    rhyme, assonance = (torch.tensor([p.label is label for p in pairs]) for label in (Label.RHYME, Label.ASSONANCE))
    none = ~(rhyme | assonance)
    _regress(logits, rhyme, [(none, 1), (assonance, _ASSONANCE_WEIGHT)], submodel.calibration[index, 0])
    # Verse without marked assonance says nothing about it.
    marked = (torch.arange(len(pairs)) >= len(verse)) | assonance[: len(verse)].any()
    _regress(logits, assonance, [(none & marked, 1)], submodel.calibration[index, 1])


def _regress(logits: Tensor, truth: Tensor, others: Sequence[tuple[Tensor, float]], start: Tensor) -> None:
    """Logistic regression into `start`, and held near it. Each class in `others` weighs a multiple of `truth`."""
    positives = int(truth.sum())
    if min(positives, int(others[0][0].sum())) < 20:
        return
    inputs = functional.pad(logits, (0, 1), value=1)
    weights = truth + sum(rows * share * positives / rows.sum().clamp(min=1) for rows, share in others)
    fitted = start.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([fitted], max_iter=50, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        error = functional.binary_cross_entropy_with_logits(inputs @ fitted, truth.float(), weights, reduction="sum")
        total = error + 5 * ((fitted - start) ** 2).sum()
        total.backward()  # type: ignore[no-untyped-call]
        return total

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    start.copy_(fitted.detach())
