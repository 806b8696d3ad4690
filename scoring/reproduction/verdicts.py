"""The report's conclusions, each worked out from the figures."""

from scoring.reproduction import baseline, presets, published
from scoring.reproduction.markdown import points, share
from scoring.reproduction.sources import ANTIK, DTR, ENGLISH, FRENCH
from scoring.reproduction.study import Findings

# How near to the paper counts as reproduced.
_PAIRS_WITHIN = 0.02
_SCHEMES_WITHIN = 0.05


def network(findings: Findings) -> str:
    scores = findings.results["4indep"].scores
    gaps = {test: scores[test].accuracy.value - published.TABLE_3[test][0] for test in (DTR, ANTIK, ENGLISH, FRENCH)}
    listed = ", ".join(f"{test} {points(gap)}" for test, gap in gaps.items())
    return f"4indep's accuracy less the paper's, in points: {listed}. {_nearness(gaps, _PAIRS_WITHIN)}"


def em(findings: Findings) -> str:
    runs, theirs = findings.baseline.runs[baseline.ORTHOGRAPHIC], published.TABLE_2[baseline.ORTHOGRAPHIC]
    gaps = {corpus: runs[corpus][-1].share.value - figure for corpus, figure in theirs.items()}
    listed = ", ".join(f"{points(gap)} trained on {corpus}" for corpus, gap in gaps.items())
    return f"Orthographic EM's exact schemes less the paper's, in points: {listed}. {_nearness(gaps, _SCHEMES_WITHIN)}"


def _nearness(gaps: dict[str, float], within: float) -> str:
    limit = f"{100 * within:.0f} points"
    sides = {
        "below": [n for n, gap in gaps.items() if gap < -within],
        "above": [n for n, gap in gaps.items() if gap > within],
    }
    far = [f"More than {limit} {side}: {', '.join(names)}." for side, names in sides.items() if names]
    return " ".join(far) or f"All are within {limit}."


def em_errors(findings: Findings) -> str:
    found = findings.baseline
    exact = found.runs[baseline.ORTHOGRAPHIC][ANTIK][-1]
    others = found.stanzas - found.rhymed
    return (
        f"Started orthographically and trained on ANTI-K, EM gets {exact.rhymed} of the {found.rhymed} stanzas right "
        f"in which every line rhymes, and {found.stanzas - exact.wrong - exact.rhymed} of the {others} that have an "
        f"unrhymed line. Of its {exact.wrong} wrong schemes, {exact.too_many} have all the true rhymes and more. "
        f"{found.stanzas - found.reachable} stanzas have a scheme that is not among the known ones."
    )


def starts(findings: Findings) -> str:
    def exact(start: str, mark: int = -1) -> float:
        return findings.baseline.runs[start][ANTIK][mark].share.value

    letters, network, shipped = baseline.ORTHOGRAPHIC, baseline.FROM_PAPER, baseline.FROM_SHIPPED
    return (
        f"Trained on ANTI-K, EM {'improves' if exact(network) > exact(letters) else 'does not improve'} from 4indep's "
        f"similarities: {share(exact(network))} of schemes against {share(exact(letters))} from shared letters. "
        f"The shipped model's give {share(exact(shipped, 0))} before the first iteration and {share(exact(shipped))} "
        "after the last. "
        f"That model's own decoder gets {share(findings.baseline.shipped.share.value)}."
    )


def noise(findings: Findings) -> str:
    results = [findings.results[preset.name] for preset in presets.NOISE]

    def borne(accuracies: list[float]) -> str:
        failed = (n for n, accuracy in enumerate(accuracies) if accuracy < accuracies[0] - _PAIRS_WITHIN)
        n = next(failed, None)
        return f"{presets.NOISE[-1 if n is None else n - 1].noise:.0%}"

    plain = borne([result.scores[DTR].accuracy.value for result in results])
    tuned = borne([result.tuned[DTR].accuracy.value for result in results])
    return (
        f"In steps of ten, type11 stays within 2 points of its accuracy on DTR up to {plain} flipped labels with the "
        f"paper's threshold, and up to {tuned} with one fitted on the noisy labels."
    )


def layers(findings: Findings) -> str:
    figures = {preset.layers: findings.results[preset.name].scores[DTR].accuracy for preset in presets.LAYERS}
    best = max(figures, key=lambda layers: figures[layers].value)
    clear = all(figures[best].low > figure.high for layers, figure in figures.items() if layers != best)
    return f"On DTR, {best} layers do best here{'' if clear else ', but the intervals overlap'}."
