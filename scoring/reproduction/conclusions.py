"""The report's conclusions, each worked out from the figures."""

from scoring.reproduction import baseline, counting, presets, published
from scoring.reproduction.markdown import interval, points, share
from scoring.reproduction.sources import ANTIK, DTR, ENGLISH, FRENCH, dev
from scoring.reproduction.study import Findings

# How near to the paper counts as reproduced.
_PAIRS_WITHIN = 0.02
_SCHEMES_WITHIN = 0.05


def network(findings: Findings) -> str:
    scores = findings.results["4indep"].scores
    gaps = {test: scores[test].accuracy.value - published.TABLE_3[test][0] for test in (DTR, ANTIK, ENGLISH, FRENCH)}
    listed = ", ".join(f"{test} {points(gap)}" for test, gap in gaps.items())
    return f"4indep's accuracy less the paper's, in points: {listed}. {_nearness(gaps, _PAIRS_WITHIN)}"


def network_errors(findings: Findings) -> str:
    """For each corpus that 4indep learns from and falls short on."""
    scores, sentences = findings.results["4indep"].scores, []
    for test, alone in {DTR: "type11", ENGLISH: "english-10000", FRENCH: "french"}.items():
        if (ours := scores[test]).accuracy.value < published.TABLE_3[test][0] - _PAIRS_WITHIN:
            sentences.append(
                f"**The gap on {test}.** 4indep misses {ours.missed:,} rhymes and accepts {ours.invented:,} others. "
                f"The shipped model, which has also learnt pronunciations, misses {findings.shipped[test].missed:,}. "
                f"On validation pairs, which come from the poets that it trained on, 4indep gets "
                f"{share(scores[dev(test)].accuracy.value)}, against {share(ours.accuracy.value)} on new poets. "
                f"{alone}, which has no other language to learn, gets "
                f"{share(findings.results[alone].scores[test].accuracy.value)} on those."
            )
    return "\n\n".join(sentences)


def em(findings: Findings) -> str:
    runs, theirs = findings.baseline.runs[baseline.ORTHOGRAPHIC], published.TABLE_2[baseline.ORTHOGRAPHIC]
    gaps = {corpus: runs[corpus][-1].share.value - figure for corpus, figure in theirs.items()}
    listed = ", ".join(f"{points(gap)} trained on {corpus}" for corpus, gap in gaps.items())
    f_scores = " and ".join(share(findings.baseline.f_scores[baseline.ORTHOGRAPHIC][corpus]) for corpus in theirs)
    return (
        f"Orthographic EM's exact schemes less the paper's, in points: {listed}. {_nearness(gaps, _SCHEMES_WITHIN)} "
        f"Its F-scores are {f_scores}."
    )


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


def count(findings: Findings) -> str:
    ours, theirs = findings.rhyme_pairs[DTR][counting.ALL], published.CLEANED_PAIRS
    return f"We count {ours:,} rhyme pairs in DTR, where the paper's text has {theirs:,}."


def ways_of_counting(findings: Findings) -> str:
    pairs, here = findings.rhyme_pairs[DTR], findings.corpora[DTR]

    def without(way: str) -> str:
        return f"{pairs[counting.ALL] - pairs[way]:,}"

    exact = "One way" if published.CLEANED_PAIRS in pairs.values() else "No way"
    nearest = min(pairs, key=lambda way: abs(findings.scaled_pairs(DTR, way) - published.CLEANED_PAIRS))
    return (
        f"{exact} of counting gives {published.CLEANED_PAIRS:,} from these files. They have {here.stanzas:,} stanzas "
        f"where the paper had {published.stanzas(DTR):,}, and at its size the nearest way is “{nearest}”, with "
        f"{findings.scaled_pairs(DTR, nearest):,}. Our count includes "
        f"{without(counting.AS_PUBLISHED)} pairs from stanzas whose scheme fits only after our repairs, "
        f"{without(counting.WITHOUT_COPIES)} from copies of a stanza, and {without(counting.NEIGHBOURS)} between "
        "lines that are not neighbours in their group. Counted our way and scaled, ANTI-K has "
        f"{findings.scaled_pairs(ANTIK, counting.ALL):,} pairs against the paper's {published.rhyme_pairs(ANTIK):,}."
    )


def noise(findings: Findings) -> str:
    results = {preset.false_rhymes: findings.results[preset.name] for preset in presets.FALSE_RHYMES}
    clean, noisy = results[0], results[published.NOISE]
    return (
        f"When {published.NOISE:.0%} of the pairs labelled as rhymes are false, as in the paper's raw labels, type11's "
        f"accuracy on DTR is {share(noisy.scores[DTR].accuracy.value)}, against "
        f"{share(clean.scores[DTR].accuracy.value)} with no noise added. With a fitted threshold it is "
        f"{share(noisy.tuned[DTR].accuracy.value)}."
    )


def margin(findings: Findings) -> str:
    noisy, clean = (findings.results[p.name].scores[DTR].accuracy for p in (presets.WITH_MARGIN, presets.TYPE11))
    return (
        f"With type11's usual margin of {presets.TYPE11.margin}, {presets.WITH_MARGIN.false_rhymes:.0%} false rhymes "
        f"give {interval(noisy)}, against {interval(clean)} with none."
    )


def flipped(findings: Findings) -> str:
    results = {preset.noise: findings.results[preset.name] for preset in presets.NOISE}
    tuned = {level: result.tuned[DTR].accuracy.value for level, result in results.items()}
    first = next((level for level, accuracy in tuned.items() if accuracy < tuned[0] - _PAIRS_WITHIN), None)
    cost = f"has lost over 2 points by {first:.0%} flipped labels" if first else "never loses over 2 points"
    listed = ", ".join(f"{share(tuned[level])} at {level:.0%}" for level in (0, 0.1, 0.2))
    return (
        f"type11 {cost}. "
        f"With a fitted threshold its accuracy on DTR is {listed}. At 20% the paper's fixed threshold gives "
        f"{share(results[0.2].scores[DTR].accuracy.value)}."
    )


def layers(findings: Findings) -> str:
    figures = {preset.layers: findings.results[preset.name].scores[DTR].accuracy for preset in presets.LAYERS}
    best = max(figures, key=lambda layers: figures[layers].value)
    clear = all(figures[best].low > figure.high for layers, figure in figures.items() if layers != best)
    return f"On DTR, {best} layers do best here{'' if clear else ', but the intervals overlap'}."
