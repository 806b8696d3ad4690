import gc
import os
import subprocess
import sys
from itertools import count, cycle, islice

import pytest

from corpora import formats
from corpora.verse import InputError, Label, Poem, Scheme, Stanza, notation
from scoring.srn import Tagger, _lexicon, processes
from scoring.srn.suggestion import score_ahead
from tests.scoring.srn.verse import RHYMES, letters, poem, share_right
from tests.shared import SHARED, needs_shared


@pytest.mark.parametrize(
    ("language", "ends", "scheme"),
    [
        ("en", "tide stone side alone", "abab"),
        ("en", "weigh day through blue", "aabb"),
        ("en", "harbour window morning basket river", "abcde"),
        ("en", "tide stone rain deep sleep plain alone side", "abcddcba"),
        ("en", "loue daye aboue awaie", "abab"),
        ("en", "poet night know_it light", "abab"),
        ("de", "Fraw ſeyn genau Wein", "abab"),
        ("de", "Muth vnd Blut Grund", "abab"),
        ("de", "ſchoͤn Gluͤck gehn Blick", "abab"),
        ("de", "Garten Fenster Wolken Abend", "abcd"),
        ("fr", "beau terre mystère tombeau", "abba"),
        ("fr", "vie ami envie endormi", "abab"),
    ],
)
def test_suggests_the_scheme_by_sound(tagger, language, ends, scheme):
    assert letters(tagger.tag(poem(ends, language=language))) == [scheme]


def test_sound_outweighs_the_form_of_the_other_stanzas(tagger):
    found = tagger.tag(poem("tide stone side alone", "night rain light plain", "deep sleep hill still"))
    assert letters(found) == ["abab", "abab", "aabb"]


def test_the_other_stanzas_vouch_for_a_weak_rhyme(tagger):
    weak = "come night room light"
    crossed = tagger.tag(poem(weak, "tide stone side alone", "deep hill sleep still", "gold door cold floor"))
    ballad = tagger.tag(poem(weak, "tide stone rain alone", "deep hill spring still", "gold door dark floor"))

    def chance(stanza):
        return dict([(stanza.scheme, stanza.confidence), *stanza.alternatives]).get(notation.parse("abab"), 0)

    assert chance(crossed.stanzas[0]) > chance(ballad.stanzas[0]) + 0.1


@pytest.mark.parametrize(
    ("stanzas", "scheme"),
    [
        (["tide stone alone side", "wide bone known ride", "night light rain", "deep sleep plain"], "abbaabbaccdeed"),
        (["tide stone side", "alone night bone", "light rain white"], "ababcbcdc"),
        (["tide side dark", "night light spark", "deep sleep mark"], "aabccbddb"),
        # The same sound returns by chance.
        (["tide stone side alone", "night wide light ride", "deep hill sleep still"], "ababcdcdefef"),
    ],
)
def test_rhymes_cross_stanzas_where_the_form_asks_for_it(tagger, stanzas, scheme):
    found = tagger.tag(poem(*stanzas))
    assert notation.write(found.scheme) == scheme
    assert [found.scheme.select(span) for span in found.poem.spans()] == [stanza.scheme for stanza in found.stanzas]
    assert 0 < found.confidence <= min(stanza.confidence for stanza in found.stanzas)


def test_a_stanza_of_2000_lines_is_decoded(tagger):
    ends = " ".join(word for pair in islice(cycle(RHYMES), 1000) for word in pair)
    assert tagger.tag(poem(ends)).scheme.groups == tuple(line // 2 for line in range(2000))


def test_alternatives_are_other_schemes_in_falling_order(tagger):
    (stanza,) = tagger.tag(poem("come night room light")).stanzas
    schemes, chances = zip((stanza.scheme, stanza.confidence), *stanza.alternatives, strict=True)
    assert len(set(schemes)) == 5
    assert list(chances) == sorted(chances, reverse=True)
    assert 0.9 < sum(chances) <= 1.0001


def test_assonance_comes_only_when_asked_for(tagger):
    verse = poem("tide side light stone")
    assert letters(tagger.tag(verse)) == ["aabc"]
    assert letters(tagger.tag(verse, assonance=True)) == ["aaAb"]


def test_pairs_get_one_of_three_labels_in_order(tagger):
    pairs = [("night", "kite", "en"), ("Leben", "Segel", "German"), ("Lake!", "fade", "en-GB"), ("eau", "mer", "fr")]
    scores = tagger.score_pairs(iter(pairs))
    assert [score.label for score in scores] == ["rhyme", "assonance", "assonance", "none"]
    assert all(0 <= score.p_rhyme + score.p_assonance <= 1 for score in scores)
    assert tagger.score_pairs([]) == []


def test_pairs_that_were_scored_ahead_have_the_same_scores(tagger):
    poems = [poem("deep hill"), poem("Herz Land", "Schmerz", language="de"), poem("tide stone", "night side")]
    ahead, singly = list(tagger.tag_many(poems)), list(tagger.tag_many(poems))
    asked = [(0, (0, 1)), (1, (0, 2)), (2, (0, 3)), (2, (1, 3))]
    score_ahead((ahead[n], pair) for n, pair in asked)
    for n, pair in asked:
        assert ahead[n].pair(*pair).p_rhyme == pytest.approx(singly[n].pair(*pair).p_rhyme, abs=1e-5)


def test_any_two_lines_of_a_poem_have_a_score(tagger):
    _, found = tagger.tag_many([poem("deep hill"), poem("tide stone", "night side")])
    assert (found.pair(0, 3).label, found.pair(1, 3).label) == (Label.RHYME, Label.NONE)
    assert found.pair(3, 0).p_rhyme == pytest.approx(tagger.score_pairs([("tide", "side", "en")])[0].p_rhyme, abs=1e-4)


@pytest.mark.parametrize(
    ("language", "ends", "cause"),
    [("ro", "mare sole cantare parole", "“ro”"), (None, "mare sole cantare parole", "not known"),
     ("de", "вода ночь беда дочь", "script")],
)  # fmt: skip
def test_a_strange_language_gives_a_warning_and_low_confidence(tagger, language, ends, cause):
    found = tagger.tag(poem(ends, language=language))
    assert cause in found.warning
    assert max(found.confidence, found.stanzas[0].confidence) <= 0.3
    assert letters(found) == ["abab"]
    for score in (found.pair(0, 2), *tagger.score_pairs([(*ends.split()[::2], language)])):
        assert score.label is Label.RHYME and score.p_rhyme < 0.61


def test_lines_without_words_rhyme_with_nothing(tagger):
    stanzas = [Stanza(["* * *", "* * *"]), Stanza([]), Stanza(["tide"]), Stanza(["", "1848"])]
    assert tagger.tag(Poem(stanzas, language="en")).scheme.groups == (0, 1, 2, 3, 4)
    assert tagger.tag(Poem([], language="en")).stanzas == []


def test_notebooks_can_pass_text_or_a_record(tagger):
    lines = ["The ferry waits upon the tide,", "and all the gulls are on the side."]
    for given in ("\n".join(lines), {"stanzas": [{"lines": lines}]}):
        found = tagger.tag(given)
        assert (letters(found), found.warning) == (["aa"], None)
    with pytest.raises(InputError):
        tagger.tag("")


def test_a_poem_is_tagged_alike_alone_and_among_others(tagger):
    poems = [poem("come night room light"), poem("Wein Baum sein", language="de"), poem("side tide", "hill")] * 300
    together = list(tagger.tag_many(poems))
    assert all(found.poem is given for found, given in zip(together, poems, strict=True))
    for found in together[-3:]:
        alone = tagger.tag(found.poem)
        assert (found.scheme, found.confidence) == (alone.scheme, pytest.approx(alone.confidence, abs=1e-4))


def test_results_come_before_the_input_ends(tagger):
    assert letters(next(tagger.tag_many(poem("tide side") for _ in count()))) == ["aa"]
    assert gc.isenabled()


def test_suggestions_outlive_a_full_lexicon(monkeypatch):
    monkeypatch.setattr(_lexicon, "_CAPACITY", 4)
    tagger = Tagger.load()
    found = [tagger.tag(poem(f"{first} river {second}")) for first, second in RHYMES]
    assert {(each.pair(0, 2).label, each.pair(0, 1).label) for each in found} == {(Label.RHYME, Label.NONE)}


def test_the_package_needs_neither_django_nor_torch_to_describe_a_model():
    code = (
        "import sys, scoring.srn.modelfile as m; m.read_info(m.SHIPPED_MODEL);"
        "print({'torch', 'django'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@needs_shared
@pytest.mark.parametrize("corpus", ["dtr", "antik", "en", "fr"])
def test_the_shipped_model_gets_unseen_poets_right(tagger, corpus):
    (file,) = formats.find_files([SHARED / "bench" / f"dev-{corpus}.jsonl"])
    assert share_right(tagger, formats.read(file).poems) > 0.94


def test_a_helper_process_changes_nothing_even_if_it_dies(tagger):
    poems = [
        poem("tide stone side alone", "night deep", "light sleep"),
        poem("Herz Nacht Schmerz", language="de"),
    ] * 400

    def tagged(**options):
        found = list(tagger.tag_many(poems, **options))
        return [(each.scheme, letters(each)) for each in found], found[-1].suspicion(Scheme("aab"), stanza=0)

    schemes, suspicion = tagged()
    with processes.pool(1) as helper:
        assert tagged(helper=helper) == (schemes, pytest.approx(suspicion, abs=1e-3))
        helper.submit(os._exit, 1)
        assert tagged(helper=helper) == (schemes, pytest.approx(suspicion, abs=1e-3))
