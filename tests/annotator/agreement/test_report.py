import random
from itertools import combinations

import krippendorff
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, f1_score

from annotator.agreement import MEASURES, Answer, Reason, _bootstrap, compare, disagreements, rows
from corpora.verse import Scheme
from corpora.verse.notation import parse, write


def close(value):
    return pytest.approx(value, abs=1e-9)


def answers_of(annotator, *schemes):
    return [Answer(annotator, poem, 0, parse(scheme)) for poem, scheme in enumerate(schemes)]


def random_scheme(rng, lines):
    groups, vowels = rng.choices(range(4), k=lines), rng.choices(range(3), k=4)
    return Scheme(groups, [vowels[group] for group in groups] if rng.random() < 0.4 else None)


def a_class(seed, people="abcd", poems=30):
    """Answers with gaps, slips, assonance and stanzas of one line."""
    rng, answers = random.Random(seed), []
    for poem in range(poems):
        for unit in range(rng.randint(1, 4)):
            truth = random_scheme(rng, rng.randint(1, 7))
            for name in rng.sample(people, rng.randint(1, len(people))):
                answers.append(
                    Answer(name, poem, unit, truth if rng.random() < 0.7 else random_scheme(rng, len(truth)))
                )
    return answers


def by_unit(answers):
    units = {}
    for answer in answers:
        if len(answer.scheme) > 1:
            units.setdefault((answer.poem, answer.unit), {})[answer.annotator] = answer.scheme
    return list(units.values())


def labels(scheme):
    return [label.value for *_, label in scheme.pairs()]


def reference(comparisons):
    """scikit-learn's figures for rows of (scheme, scheme, weight), with every line pair spelt out."""
    first, second, weight = zip(*[(write(a), write(b), w) for a, b, w in comparisons], strict=True)
    pairs = [(x, y, w) for a, b, w in comparisons for x, y in zip(labels(a), labels(b), strict=True)]
    x, y, w = map(np.array, zip(*pairs, strict=True))
    linked = (x != "none") & (y != "none")
    return {
        "exact": np.average(np.array(first) == np.array(second), weights=weight),
        "scheme_kappa": cohen_kappa_score(first, second, sample_weight=weight),
        "link_kappa": cohen_kappa_score(x == "rhyme", y == "rhyme", sample_weight=w),
        "link_f1": f1_score(x == "rhyme", y == "rhyme", sample_weight=w),
        "assonance_kappa": cohen_kappa_score(x == "assonance", y == "assonance", sample_weight=w),
        "assonance_f1": f1_score(x == "assonance", y == "assonance", sample_weight=w),
        "kind_kappa": cohen_kappa_score(x[linked], y[linked], sample_weight=w[linked]),
    }


def reference_alphas(units, people):
    codes = {}
    schemes = [[codes.setdefault(unit[p], len(codes)) if p in unit else np.nan for p in people] for unit in units]
    links = [
        [unit[p].label(i, j) == "rhyme" if p in unit else np.nan for p in people]
        for unit in units
        for i, j, _ in next(iter(unit.values())).pairs()
    ]
    return {
        name: krippendorff.alpha(np.array(data, dtype=float).T, level_of_measurement="nominal")
        for name, data in {"scheme_alpha": schemes, "link_alpha": links}.items()
    }


def values(agreement):
    return {measure: figure.value for measure, figure in agreement.figures.items()}


@pytest.mark.parametrize("seed", range(3))
def test_each_two_annotators_get_the_reference_libraries_figures(seed):
    answers = a_class(seed)
    report = compare(answers)
    for a, b in combinations("abcd", 2):
        units = [unit for unit in by_unit(answers) if a in unit and b in unit]
        expected = reference([(unit[a], unit[b], 1) for unit in units]) | reference_alphas(units, [a, b])
        assert values(report.pair(b, a)) == close(expected)
        assert report.pair(a, b).stanzas == len(units)
        assert report.pair(a, b).line_pairs == sum(len(labels(unit[a])) for unit in units)
        assert report.pair(a, b).disputed == len(disagreements(answers, a, b))


@pytest.mark.parametrize("seed", range(3))
def test_pooling_counts_each_unit_once_and_each_comparison_both_ways(seed):
    answers = a_class(seed)
    units = [unit for unit in by_unit(answers) if len(unit) > 1]
    both_ways = [(u[a], u[b], 1 / (len(u) * (len(u) - 1))) for u in units for a in u for b in u if a != b]
    pooled = compare(answers).pooled
    assert values(pooled) == close(reference(both_ways) | reference_alphas(units, "abcd"))
    assert pooled.stanzas == len(units)


def test_two_annotators_pooled_are_that_pair():
    report = compare(a_class(0, "ab"))
    assert report.pooled == report.pair("a", "b")


def test_an_interval_is_that_of_resampled_poems():
    answers = a_class(4, "abc", poems=12)
    answers += [Answer(name, poem, 9, parse("abab")) for name in "ab" for poem in range(12)]
    draws = np.random.default_rng(5).integers(12, size=(41, 12), dtype=np.int32)[1:]
    resampled = [
        compare([a._replace(poem=i) for i, poem in enumerate(draw) for a in answers if a.poem == poem], resamples=0)
        for draw in draws
    ]
    pooled = compare(answers, resamples=40, seed=5).pooled
    assert pooled.poems == 12
    for measure in ("exact", "scheme_kappa", "link_kappa", "link_f1", "scheme_alpha", "link_alpha"):
        found = [report.pooled[measure].value for report in resampled]
        assert (pooled[measure].low, pooled[measure].high) == close((min(found), max(found)))


def test_intervals_depend_on_the_seed_and_not_on_the_order_of_answers():
    answers = a_class(1)
    lows = [
        compare(given, seed=seed).pooled["link_kappa"].low
        for given, seed in [(answers, 0), (answers[::-1], 0), (answers, 1)]
    ]
    assert lows[0] == close(lows[1])
    assert lows[0] != close(lows[2])


@pytest.mark.parametrize(
    ("first", "second", "measure", "reason"),
    [
        (["abab"], [], "exact", Reason.NOTHING_SHARED),
        (["a"], ["a"], "link_f1", Reason.NOTHING_SHARED),
        (["abab", "abab"], ["baba", "abab"], "scheme_kappa", Reason.ONE_SCHEME),
        (["abab"], ["abab"], "scheme_alpha", Reason.ONE_SCHEME),
        (["aa", "aaa"], ["aa", "aaa"], "link_kappa", Reason.ONE_LABEL),
        (["ab", "abc"], ["--", "---"], "link_f1", Reason.NO_RHYME),
        (["abab"], ["abba"], "assonance_kappa", Reason.NO_ASSONANCE),
        (["abab"], ["abba"], "kind_kappa", Reason.NO_ASSONANCE),
        (["AAb"], ["abb"], "kind_kappa", Reason.NO_COMMON_LINKS),
    ],
)
def test_an_undefined_figure_says_why(first, second, measure, reason):
    figure = compare(answers_of("a", *first) + answers_of("b", *second), annotators="ab").pair("a", "b")[measure]
    assert (figure.value, figure.reason, figure.note) == (None, reason, reason.message)


def test_one_scheme_among_many_annotators_is_undefined_despite_rounding():
    answers = [answer for n in range(7) for answer in answers_of(n, *["abab"] * (3 + n))]
    assert compare(answers).pooled["scheme_kappa"].reason is Reason.ONE_SCHEME


def test_no_answers_give_reasons():
    report = compare([])
    assert report.pairs == []
    assert {figure.reason for figure in report.pooled.figures.values()} == {Reason.NOTHING_SHARED}


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        (["aa", "ab"], ["aa", "aa"], Reason.FEW_POEMS),
        (["aa", "ab"] * 9, ["aa", "ab"] * 9, Reason.NO_SPREAD),
        (["aa"] * 9 + ["ab"], ["aa"] * 9 + ["ab"], Reason.UNSTABLE),
    ],
)
def test_a_missing_interval_says_why(first, second, reason):
    figure = compare(answers_of("a", *first) + answers_of("b", *second)).pooled["scheme_kappa"]
    assert figure.value is not None
    assert (figure.low, figure.high, figure.interval_reason) == (None, None, reason)


def test_two_who_share_too_little_get_no_figures_but_are_pooled():
    report = compare(answers_of("a", "aa", "ab") + answers_of("b", "aa", "aa"), min_shared=3)
    assert (report.pairs[0].stanzas, report.pairs[0]["exact"].reason) == (2, Reason.FEW_SHARED)
    assert report.pooled["exact"].value == 0.5


def test_schemes_of_different_lengths_are_named_and_not_compared():
    report = compare(answers_of("a", "aa", "aba") + answers_of("b", "aa", "abab"))
    assert (report.pooled.stanzas, report.mismatched) == (1, [(1, 0)])


def test_a_later_answer_replaces_an_earlier_one():
    report = compare(answers_of("a", "ab") + answers_of("b", "aa") + answers_of("a", "aa"))
    assert (report.pooled.stanzas, report.pooled["exact"].value) == (1, 1)


def test_a_disagreement_names_the_lines_in_dispute():
    answers = answers_of("a", "abab", "aabbc", "aaA") + answers_of("b", "baba", "aabcc", "aab")
    assert [(found.poem, found.lines) for found in disagreements(answers, "a", "b")] == [(1, [2, 3, 4]), (2, [0, 1, 2])]


def test_rows_name_people_and_leave_undefined_numbers_empty():
    header, *body = rows(compare(answers_of(1, "aa") + answers_of(2, "aa")), name={1: "Ada", 2: "Ben"}.get)
    row = dict(zip(header, body[len(MEASURES) + 1], strict=True))
    assert (row["annotator2"], row["measure"], row["value"], row["reason"]) == ("Ben", "scheme_kappa", "", "one_scheme")


def test_resampling_in_parts_gives_the_same_intervals(monkeypatch):
    at_once = compare(a_class(0)).pooled
    monkeypatch.setattr(_bootstrap, "_DRAWS_AT_ONCE", 100)
    monkeypatch.setattr(_bootstrap, "_POEMS_AT_ONCE", 7)
    in_parts = compare(a_class(0)).pooled
    for name in MEASURES:
        assert (in_parts[name].low, in_parts[name].high) == close((at_once[name].low, at_once[name].high))
