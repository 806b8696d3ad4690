"""One contract over all checks. The model's part is scripted here, so that each check is tried on its own."""

import json
from dataclasses import asdict, dataclass, replace

import pytest

from annotator.models import Annotation, Basis, Campaign, Gold
from annotator.review import checks, word_pairs
from annotator.review.checks import CHECKS, Evidence, Flag
from annotator.review.records import UnitRecord, Vote
from corpora.models import Poem, Unit
from corpora.verse import Label, Scheme
from corpora.verse.notation import parse
from scoring.srn.pairs import PairScore
from tests.shared import ROOT

WORDS = ["tide", "alone", "side", "stone", "light", "night", "deep", "sleep"]


@dataclass
class Ear:
    best: Scheme
    sounds: Scheme | None = None

    def pair(self, i, j):
        label = (self.sounds or self.best).label(i, j)
        return PairScore(label, *(0.99 if label is kind else 0.004 for kind in (Label.RHYME, Label.ASSONANCE)))

    def suspicion(self, scheme):
        return 0.0 if scheme == self.best else 20.0


def evidence(*answers, heard="abab", sounds=None, assonance=False, campaigns=(1, 1), broken=None, said=None, **fields):
    size = len(parse(heard))
    lines = [{"id": 10 + n, "text": w, "end_word": w, "broken": n == broken} for n, w in enumerate(WORDS[:size])]
    record = UnitRecord(
        Unit(pk=1, lines=lines),
        Poem(pk=1, language="en"),
        [Campaign(pk=pk, assonance=assonance) for pk in set(campaigns)],
        annotations=[Annotation(annotator_id=1, **said or {})],
        answers=[Vote(parse(letters), n + 1, campaigns[n], assonance) for n, letters in enumerate(answers)],
        verdicts=fields.pop("verdicts", {}),
    )
    return Evidence(record, Ear(parse(heard), sounds and parse(sounds)), **fields)


def usage(*rhymes):
    return {word_pairs.key("en", "side", "tide"): {word_pairs.Use(n, n, label) for n, label in enumerate(rhymes, 1)}}


def alone(found):
    found.record.campaigns[0].overlap = 1
    return found


def from_sheet(found, letters, comment=""):
    found.record.from_coauthors = [Annotation(annotator_id=7, sheet_id=1, scheme=parse(letters), comment=comment)]
    return found


# The codes are stored and filtered by, so this list only grows.
EXAMPLES = {
    "slip": lambda: evidence("abba"),
    "false_rhyme": lambda: evidence("abab", heard="abcb"),
    "missed_rhyme": lambda: evidence("abcb"),
    "probable_assonance": lambda: evidence("abab", heard="AbAb"),
    "false_assonance": lambda: evidence("AbAb", heard="abcb", assonance=True),
    "disagreement": lambda: evidence("abab", "abcb"),
    "conflict": lambda: evidence("abab", "abcb", campaigns=(1, 2)),
    "sheet": lambda: from_sheet(evidence("abab"), "abcb"),
    "sheet_comment": lambda: from_sheet(evidence("abab"), "abab", "Only an eye rhyme?"),
    "sheet_without_gold": lambda: from_sheet(evidence(), "abab"),
    "poem_against_stanza": lambda: evidence("abab", contradicted=[(0, 2)]),
    "against_verdict": lambda: evidence("abab", verdicts={(0, 2): Label.NONE}),
    "against_verdict_elsewhere": lambda: evidence(
        "abab", judged_words={word_pairs.key("en", "side", "tide"): Label.NONE}
    ),
    "both_ways": lambda: evidence("abab", usage=usage(True, False, False)),
    "doubt": lambda: evidence("abab", said={"doubt": True}),
    "reported_line": lambda: evidence("abab", said={"broken_lines": [12]}),
    "broken_line": lambda: evidence("abab", broken=2),
    "unchecked_sound": lambda: alone(evidence("abab", language_is_guessed=True)),
}


def raised(found, code=None):
    return [flag for flag in checks.run(found) if code in (None, flag.code)]


def test_every_check_has_an_example():
    assert set(CHECKS) == set(EXAMPLES)


def test_agreeing_right_answers_raise_nothing():
    assert raised(evidence("abab", "abab", usage=usage(True, True, False))) == []


@pytest.mark.parametrize("code", CHECKS)
class TestEveryCheck:
    def test_raises_well_formed_flags_that_can_be_stored(self, code):
        flags = raised(EXAMPLES[code](), code)
        assert flags
        assert len({flag.lines for flag in flags}) == len(flags)
        for flag in flags:
            assert flag.weight > 0
            assert list(flag.lines) == sorted(set(flag.lines) & {0, 1, 2, 3})
            assert (flag.p_rhyme is not None) == (len(flag.lines) == 2)
            assert Flag.from_json(json.loads(json.dumps(asdict(flag)))) == flag

    def test_is_explained_on_the_page_and_in_the_manual(self, code):
        assert str(CHECKS[code].explanation).endswith(".")
        assert f"`{code}`" in (ROOT / "docs" / "review.md").read_text(encoding="utf-8")

    def test_needs_the_model_only_if_it_is_about_sound(self, code):
        assert bool(raised(replace(EXAMPLES[code](), hearing=None), code)) is not CHECKS[code].about_sound

    def test_leaves_a_curators_gold_alone_unless_it_reopens(self, code):
        found = EXAMPLES[code]()
        found.record.gold = Gold(scheme=found.record.current_scheme or parse("abab"), basis=Basis.CURATOR)
        assert bool(raised(found, code)) is CHECKS[code].reopens


@pytest.mark.parametrize(("answer", "heard"), [("aabbaa", "aabbcc"), ("aabbcc", "aabbaa"), ("ababcbcb", "ababcdcd")])
def test_distant_couplets_that_share_a_sound_raise_nothing(answer, heard):
    assert raised(evidence(answer, heard=heard, sounds=min(answer, heard))) == []


def test_distant_couplets_that_do_not_sound_are_flagged():
    assert raised(evidence("aabbaa", heard="aabbcc"), "false_rhyme")


def test_a_broken_line_is_not_judged_by_its_sound():
    assert [flag.code for flag in raised(evidence("abab", heard="abcb", broken=2))] == ["broken_line"]


def test_an_unmarked_assonance_is_flagged_only_where_assonance_is_marked():
    assert raised(evidence("abcb", heard="AbAb")) == []
    assert raised(evidence("abcb", heard="AbAb", assonance=True), "probable_assonance")


def test_only_the_annotator_who_slipped_is_named():
    assert {flag.people for flag in raised(evidence("abab", "abba"), "slip")} == {(2,)}


def test_a_clear_slip_outranks_a_long_stanza_and_a_line_fault():
    slip, long, fault = evidence("abba"), evidence("abcdefgh", heard="aabbccdd"), evidence("abab", broken=0)
    assert checks.doubt(raised(slip)) > checks.doubt(raised(long)) > checks.doubt(raised(fault))


def test_a_slip_that_is_clear_by_sound_ranks_high_even_if_the_form_is_a_common_one():
    slip, missed = evidence("abba"), evidence("abcb")
    slip.hearing.suspicion = lambda scheme: 1.0
    assert checks.doubt(raised(slip)) > checks.doubt(raised(missed))
