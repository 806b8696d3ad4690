import math

import pytest
from hypothesis import given

from corpora.verse import SchemeError
from corpora.verse.notation import parse
from tests.scoring.srn.verse import RHYMES, poem
from tests.strategies import schemes


def test_suspicion_is_the_gap_in_log_probability(tagger):
    found = tagger.tag(poem("deep sleep", "come night room light"))
    stanza = found.stanzas[1]
    assert found.suspicion(stanza.scheme, stanza=1) == found.suspicion(found.scheme, stanza=None) == 0
    for scheme, chance in stanza.alternatives:
        assert found.suspicion(scheme, stanza=1) == pytest.approx(math.log(stanza.confidence / chance), abs=1e-3)


@pytest.mark.parametrize("slip", ["aabb", "abba", "abac", "abaa"])
def test_a_slip_is_suspicious(tagger, slip):
    assert tagger.tag(poem("tide stone side alone")).suspicion(parse(slip), stanza=0) > 2


@pytest.mark.parametrize("between", [1, 2, 7])
def test_distant_couplets_of_one_sound_may_be_lettered_either_way(tagger, between):
    middle = " ".join(word for pair in RHYMES[1 : 1 + between] for word in pair)
    body = "".join(2 * letter for letter in "bcdefgh"[:between])
    same, other = (tagger.tag(poem(f"tide side {middle} {last}")) for last in ("wide ride", "dark spark"))
    for stanza in (0, None):
        assert [same.suspicion(parse(f"aa{body}{last}"), stanza=stanza) for last in ("aa", "zz")] == [0, 0]
        assert other.suspicion(parse(f"aa{body}aa"), stanza=stanza) > 3


def test_across_stanzas_only_false_links_and_lost_partners_are_suspicious(tagger):
    couplets = tagger.tag(poem("tide side", "night light", "wide ride"))
    assert couplets.suspicion(parse("aabbaa")) == couplets.suspicion(parse("aabbcc")) == 0
    assert couplets.suspicion(parse("aabbbb")) > 1
    tails = tagger.tag(poem("tide side dark", "night light spark", "deep sleep mark"))
    assert tails.suspicion(parse("aabccdeef")) > 3


def test_a_marked_assonance_is_suspicious_only_if_it_does_not_sound(tagger):
    verse = poem("tide side light stone")
    found = tagger.tag(verse)
    assert found.suspicion(parse("aaAb"), stanza=0) == 0
    assert found.suspicion(parse("aabA"), stanza=0) > 2
    assert tagger.tag(verse, assonance=True).suspicion(parse("aabc"), stanza=0) > 0


@given(scheme=schemes(14))
def test_every_scheme_has_a_finite_suspicion(tagger, scheme):
    found = tagger.tag(poem("tide side wide ride night light deep sleep hide bride hill still", "tide side"))
    assert 0 <= found.suspicion(scheme) < 1000


def test_a_scheme_of_another_length_is_refused(tagger):
    with pytest.raises(SchemeError, match="3 letters for 2 lines"):
        tagger.tag(poem("tide side")).suspicion(parse("aab"), stanza=0)
