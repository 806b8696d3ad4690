"""Table 2: whole schemes on ANTI-K, by EM from several starts and by the shipped model."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from corpora.verse import Poem, Scheme
from corpora.verse.comparing import shared
from scoring import em
from scoring.em.forms import Inventory
from scoring.reproduction.scores import f_score
from scoring.reproduction.sources import ANTIK, DTR, Sources
from scoring.srn import Tagger, metrics
from scoring.srn.modelfile import SHIPPED_MODEL, read_schemes
from scoring.srn.paper import PaperNetwork

# The iterations after which EM is measured. It stops earlier once it has converged.
MARKS = (0, 1, 2, 3, 5, 10, 20, 100)
UNIFORM, ORTHOGRAPHIC, ENDINGS = "Uniform", "Orthographic", "Final letters, leaving one out"
FROM_PAPER, FROM_SHIPPED, LEAVING_OUT = "4indep", "The shipped model", ", leaving one out"

# For each poem, the true and the suggested scheme of each stanza that counts.
_Compared = list[list[tuple[Scheme, Scheme]]]


@dataclass(frozen=True)
class Exact:
    """Of the wrong schemes, `too_many` have all the true rhymes and more. `rhymed` is right where every line rhymes."""

    share: metrics.Estimate
    wrong: int
    too_many: int
    rhymed: int


@dataclass(frozen=True)
class Baseline:
    """`runs` has, for each start and corpus trained on, a figure at each of the MARKS.

    `f_scores` has the last mark's F-score for the starts of Table 2.
    """

    stanzas: int
    trained_on: dict[str, int]
    reachable: int
    rhymed: int
    runs: dict[str, dict[str, list[Exact]]]
    shipped: Exact
    f_scores: dict[str, dict[str, float | None]]
    shipped_f_score: float | None


def measure(sources: Sources, network: PaperNetwork, tagger: Tagger) -> Baseline:
    poems, schemes = sources.test[ANTIK], read_schemes(SHIPPED_MODEL, first_only=True)
    tested = _words(poems)
    rest = _words(poem for poem in sources.poems[ANTIK] if poem not in poems)
    # Each is (stanzas to learn from, stanzas only to decode), and ends in those that are tested.
    texts = {ANTIK: (rest + tested, []), DTR: (_words([*sources.train[DTR], *sources.test[DTR]]), tested)}

    def run(
        train: Sequence[Sequence[str]], extra: Sequence[Sequence[str]], start: em.Start, leave_one_out: bool
    ) -> list[_Compared]:
        model, found = em.Model(train, extra, schemes=schemes, start=start, leave_one_out=leave_one_out), []
        for before, mark in zip((0, *MARKS), MARKS, strict=False):
            posteriors = model.fit(mark - before).posteriors()[-len(tested) :]
            found.append(_compare(poems, (posterior.best for posterior in posteriors)))
        return found

    runs = {
        name: {corpus: run(*text, *variant) for corpus, text in texts.items()}
        for name, variant in _variants(network, tagger).items()
    }
    shipped = _compare(poems, (stanza.scheme for found in tagger.tag_many(poems) for stanza in found.stanzas))
    gold = [scheme for poem in poems for scheme in _gold(poem) if scheme]
    inventory = Inventory(schemes)
    return Baseline(
        stanzas=len(gold),
        trained_on={name: len(train) for name, (train, _) in texts.items()},
        reachable=sum(scheme in inventory.schemes(len(scheme)) for scheme in gold),
        rhymed=sum(map(_all_rhymed, gold)),
        runs={name: {corpus: list(map(_exact, runs[name][corpus])) for corpus in texts} for name in runs},
        shipped=_exact(shipped),
        f_scores={
            name: {corpus: f_score(chain(*runs[name][corpus][-1])) for corpus in texts}
            for name in (UNIFORM, ORTHOGRAPHIC, ENDINGS)
        },
        shipped_f_score=f_score(chain(*shipped)),
    )


def _variants(network: PaperNetwork, tagger: Tagger) -> dict[str, tuple[em.Start, bool]]:
    def shipped(pairs: Sequence[tuple[str, str]]) -> list[float]:
        return [score.p_rhyme for score in tagger.score_pairs((*pair, "de") for pair in pairs)]

    networks = {FROM_PAPER: em.sampled(network.similarities), FROM_SHIPPED: em.sampled(shipped)}
    return {
        UNIFORM: (em.STARTS["uniform"], False),
        ORTHOGRAPHIC: (em.STARTS["orthographic"], False),
        **{name: (start, False) for name, start in networks.items()},
        ENDINGS: (em.STARTS["endings"], True),
        **{name + LEAVING_OUT: (start, True) for name, start in networks.items()},
    }


def _all_rhymed(scheme: Scheme) -> bool:
    return min(Counter(scheme.groups).values()) > 1


def _words(poems: Iterable[Poem]) -> list[list[str]]:
    return [em.stanza_words(stanza) for poem in poems for stanza in poem.stanzas]


def _gold(poem: Poem) -> list[Scheme | None]:
    """A stanza of one line cannot be wrong, and does not count."""
    return [s.scheme.without_assonance() if s.scheme and len(s.scheme) > 1 else None for s in poem.stanzas]


def _compare(poems: Sequence[Poem], suggested: Iterable[Scheme]) -> _Compared:
    answers = iter(suggested)
    return [[(gold, got) for gold, got in zip(_gold(poem), answers, strict=False) if gold] for poem in poems]


def _exact(by_poem: _Compared) -> Exact:
    wrong = [(gold, got) for part in by_poem for gold, got in part if gold != got]
    return Exact(
        metrics.ratio([sum(gold == got for gold, got in part) for part in by_poem], [len(part) for part in by_poem]),
        wrong=len(wrong),
        too_many=sum(shared(gold, got) == gold for gold, got in wrong),
        rhymed=sum(gold == got and _all_rhymed(gold) for part in by_poem for gold, got in part),
    )
