"""The report's tables."""

from collections.abc import Iterator, Mapping, Sequence

from scoring.reproduction import baseline, presets, published
from scoring.reproduction.markdown import count, interval, points, share, table, text
from scoring.reproduction.scores import Score
from scoring.reproduction.sources import ANTIK, DTR, DTR_DEV, ENGLISH, FRENCH, HIPHOP, WITH_ASSONANCE
from scoring.reproduction.study import Findings
from scoring.reproduction.trials import Result
from scoring.srn.paper import Example

_TESTS = (DTR_DEV, DTR, ANTIK, ENGLISH, FRENCH, HIPHOP, WITH_ASSONANCE)
_MOST_ERRORS = 3


def corpora(findings: Findings) -> str:
    rows = []
    for name in dict.fromkeys([*findings.corpora, *published.TABLE_1]):
        if theirs := published.TABLE_1.get(name):
            rows.append([f"{name}, the paper", *map(count, theirs)])
        if ours := findings.corpora.get(name):
            sizes = ours.poems, ours.stanzas, ours.lines, ours.words, ours.rhyme_pairs, ours.authors
            per_author = ours.mean_poems_per_author, ours.median_poems_per_author
            rows.append([f"**{name}, here**", *map(count, (*sizes, *per_author))])
    return table(["", "Poems", "Stanzas", "Lines", "Words", "Rhyme pairs", "Authors", "Poems each", "Median"], rows)


def rhyme_pairs(findings: Findings) -> str:
    """Each way of counting, as counted and as it would be in as many stanzas as the paper had."""
    rows = [["The paper's text", "", count(published.CLEANED_PAIRS), "", ""]]
    rows.append(["The paper's Table 1", "", count(published.rhyme_pairs(DTR)), "", count(published.rhyme_pairs(ANTIK))])
    for way in findings.rhyme_pairs[DTR]:
        row = [way]
        for corpus in (DTR, ANTIK):
            row += [count(findings.rhyme_pairs[corpus][way]), count(findings.scaled_pairs(corpus, way))]
        rows.append(row)
    return table(["What is counted", "DTR here", "At the paper's size", "ANTI-K here", "At the paper's size"], rows)


def schemes(findings: Findings) -> str:
    found = findings.baseline

    def row(name: str, exact: baseline.Exact, f_score: float | None, theirs: float | None) -> list[str]:
        gap = "" if theirs is None else points(exact.share.value - theirs)
        rhymed = share(exact.rhymed / found.rhymed) if found.rhymed else ""
        return [name, share(theirs, 2), interval(exact.share), gap, rhymed, share(f_score)]

    def em_row(name: str, start: str, corpus: str, theirs: float | None) -> list[str]:
        return row(f"{name}, trained on {corpus}", found.runs[start][corpus][-1], found.f_scores[start][corpus], theirs)

    rows = [
        em_row(f"EM, {start.lower()} start", start, corpus, theirs)
        for start, figures in published.TABLE_2.items()
        for corpus, theirs in figures.items()
    ]
    rows.append(em_row("`tag --model em`", baseline.ENDINGS, ANTIK, None))
    rows.append(row("The shipped model", found.shipped, found.shipped_f_score, None))
    return table(["", "The paper", "Here", "Gap in points", "Here, where every line rhymes", "F-score here"], rows)


def starts(findings: Findings) -> str:
    rows = [
        [name, share(runs[ANTIK][0].share.value), *(interval(runs[corpus][-1].share) for corpus in (ANTIK, DTR))]
        for name, runs in findings.baseline.runs.items()
    ]
    return table(["Start", "Before EM", "Trained on ANTI-K", "Trained on DTR"], rows)


def pairs(findings: Findings) -> str:
    return table(["Test set", "Model", "Accuracy", "F1", "Precision", "Recall"], _pair_rows(findings))


def _pair_rows(findings: Findings) -> Iterator[list[str]]:
    def measures(score: Score) -> list[str]:
        return [interval(score.accuracy), share(score.f1), share(score.precision), share(score.recall)]

    for test, theirs in published.TABLE_3.items():
        if ours := findings.results["4indep"].scores.get(test):
            yield [f"{test}, {ours.pairs:,} pairs", "4indep, the paper", *map(share, theirs)]
            yield ["", "**4indep, here**", *measures(ours)]
            if test == HIPHOP:
                yield ["", "4indeph, the paper", "", *(share(value, 2) for value in published.WITH_HIPHOP)]
                yield ["", "**4indeph, here**", *measures(findings.results["4indeph"].scores[test])]
            if test in findings.shipped:
                yield ["", "The shipped model", *measures(findings.shipped[test])]


def sonnets(findings: Findings) -> str:
    def listed(errors: Sequence[Example]) -> str:
        shown = ", ".join(f"{text(first)} : {text(second)}" for first, second, _ in errors[:_MOST_ERRORS])
        return f"{len(errors)}: {shown}{', …' * (len(errors) > _MOST_ERRORS)}" if errors else "0"

    rows = [
        [
            "" if n else f"{text(sonnet.name)}, {sonnet.rhymes} rhymes in {sonnet.pairs} pairs",
            model,
            *(listed([error for error in errors if error[2] is rhymes]) for rhymes in (True, False)),
        ]
        for sonnet in findings.sonnets
        for n, (model, errors) in enumerate(sonnet.errors.items())
    ]
    return table(["Sonnet", "Model", "Missed rhymes", "False rhymes"], rows)


def models(results: Mapping[str, Result], shipped: Mapping[str, Score] | None = None) -> str:
    """Accuracy on each test set, with the paper's in brackets."""
    tests = [test for test in _TESTS if any(test in result.scores for result in results.values())]

    def cells(name: str, scores: Mapping[str, Score]) -> Iterator[str]:
        for test in tests:
            theirs = published.ACCURACY.get(name, {}).get(test)
            ours = share(scores[test].accuracy.value) if test in scores else ""
            yield f"{ours} [{str(theirs).removeprefix('0')}]" if theirs else ours

    rows = []
    for name, result in results.items():
        preset = presets.PRESETS[name]
        data = f"{result.rhymes:,} : {result.pairs - result.rhymes:,}"
        rows.append([name, data, f"{preset.layers} × {preset.units}", str(result.epochs), *cells(name, result.scores)])
    if shipped:
        rows.append(["The shipped model", "", "", "", *cells("", shipped)])
    return table(["Preset", "Rhymes : non-rhymes", "Layers × units", "Epochs", *tests], rows)


def series(findings: Findings, heading: str, rows: Mapping[str, presets.Preset], tests: Sequence[str]) -> str:
    known = [test for test in tests if test in findings.results["type11"].scores]
    scores = {label: findings.results[preset.name].scores for label, preset in rows.items()}
    cells = [[label, *(share(row[test].accuracy.value) for test in known)] for label, row in scores.items()]
    return table([heading, *known], cells)


def noise(findings: Findings, heading: str, levels: Mapping[float, presets.Preset]) -> str:
    rows = []
    for level, preset in levels.items():
        result = findings.results[preset.name]
        plain, tuned = result.scores[DTR], result.tuned[DTR]
        fixed = interval(plain.accuracy), share(plain.precision), share(plain.recall)
        rows.append([f"{level:.0%}", *fixed, f"{result.threshold:.2f}", interval(tuned.accuracy)])
    headings = [heading, "Accuracy at 0.5", "Precision", "Recall", "Threshold from validation", "Accuracy there"]
    return table(headings, rows)
