"""The rules by which five further languages are labelled, and what the shipped model has learnt from them."""

from random import Random

import pytest
import torch

from corpora.verse import Label, Poem, Scheme, Stanza
from scoring.srn._endings import Alphabet
from scoring.srn._stress import Stress
from scoring.srn.further._dictionaries import Dictionary
from scoring.srn.further._labelling import Poet, by_rule
from scoring.srn.further._practice import poems_in_one_metre, with_returns
from scoring.srn.further._rules import STRESS, sound_of, stress_by_spelling
from scoring.srn.further._russian import in_verse, stressed_forms
from scoring.srn.further._stressing import teach_stress
from scoring.srn.training._batches import Passage
from tests.scoring.srn.verse import letters, poem


def marked(word):
    """A + after a vowel stands for its stress."""
    return word.replace("+", STRESS)


def spanish(words):
    stressed = {word: stress_by_spelling(word, "es") for word in words.split()}
    sounds = {form: sound_of(form, "es") for form in stressed.values()}
    return Dictionary(sounds, dict.fromkeys(sounds, 1), {word: [sounds[form]] for word, form in stressed.items()})


@pytest.mark.parametrize(
    ("language", "word"),
    [("es", "cie+lo"), ("es", "amo+r"), ("es", "rá+pido"), ("es", "a+ire"), ("pt", "coraçã+o"), ("pt", "ama+r-te")],
)
def test_stress_follows_from_spelling(language, word):
    assert stress_by_spelling(word.replace("+", ""), language) == marked(word)


@pytest.mark.parametrize(
    ("language", "first", "second", "rhymes"),
    [
        ("es", "sa+be", "na+ve", True),
        ("es", "pe+ro", "pe+rro", False),
        ("it", "fo+glia", "vo+glia", True),
        ("pt", "bele+za", "me+sa", True),
        ("ru", "го+род", "во+рот", True),
        ("ru", "вода+", "рука+", False),
    ],
)
def test_words_rhyme_by_their_sounds(language, first, second, rhymes):
    assert (sound_of(marked(first), language).rhyme == sound_of(marked(second), language).rhyme) == rhymes


def test_labels_by_rule_keep_assonance_apart_from_rhyme():
    found = by_rule(poem("cielo casa suelo plata", language="es"), spanish("cielo casa suelo plata")).stanzas[0].scheme
    assert (found.label(0, 2), found.label(1, 3), found.label(0, 1)) == (Label.RHYME, Label.ASSONANCE, Label.NONE)


def test_made_up_poems_have_the_given_form_but_not_always():
    words = spanish("cielo suelo vuelo casa pasa brasa amor dolor calor vida herida perdida")
    poet = Poet("es", words, {(0, 0, 2, 2): 1}, Random(0))
    schemes = [stanza.scheme.groups for _ in range(200) for stanza in poet.poem().stanzas]
    assert 0.6 < schemes.count((0, 1, 0, 1)) / len(schemes) < 0.95


def test_joined_stanzas_keep_their_rhymes_apart_and_share_one_metre():
    metres = 10 * [[9, 8, 9, 8], [11, 10, 11, 10], [8, 9, 8, 9]]
    pieces = [[Passage([str(n)] * 4, Scheme("abcb"), metre)] for n, metre in enumerate(metres)]
    poems = list(poems_in_one_metre(pieces, Random(0)))
    assert {len(stanzas) == 1 for stanzas in poems} == {True, False}
    for stanzas in poems:
        sources = [int(ending) for stanza in stanzas for ending in stanza.endings[::4]]
        assert [count for stanza in stanzas for count in stanza.syllables] == metres[sources[0]] * len(sources)
        assert len({metres[n][0] % 2 for n in sources}) == 1
        assert sum(len(set(stanza.scheme.groups)) for stanza in stanzas) == 3 * len(sources)


def test_an_exact_rhyme_nearby_links_two_joined_stanzas():
    forms = map(marked, ["вода+", "беда+", "по+ле", "во+ле", "до+ле", "шко+ле", "ле+с", "года+"])
    words = Dictionary({}, {}, {form.replace(STRESS, ""): [sound_of(form, "ru")] for form in forms})
    joined = Passage(["вода", "беда", "пОле", "воле", "доле", "школе", "лес", "года"], Scheme("aabbccde"))
    assert with_returns(joined, words).scheme == Scheme("aabbbbcd")


@pytest.mark.parametrize(
    ("word", "soft"), [("пу+ть", True), ("тру+д", False), ("по+ле", True), ("но+чь", True), ("бои+тся", False)]
)
def test_a_russian_sound_tells_a_soft_end_from_a_hard_one(word, soft):
    assert sound_of(marked(word), "ru").soft == soft


def entry(form, lemma):
    return {"word_form": form.replace("+", ""), "stress_pos": [form.index("+") - 1], "form_tags": "", "lemma": lemma}


def test_the_form_of_a_common_word_outweighs_that_of_a_rare_one():
    entries = {"сила": [entry("си+ла", "сила"), entry("сила+", "сило")], "ждет": [entry("ждё+т", "ждать")]}
    assert stressed_forms("сила", entries, {"сила": 30})[marked("си+ла")] > 0.99
    assert stressed_forms("ждет", entries, {}) == {marked("ждё+т"): 1}
    assert stressed_forms("сила ли", entries, {}) == {marked("си+ла ли"): 0.5, marked("сила+ ли"): 0.5}
    assert stressed_forms("кисея", entries, {}) == {}


def test_verse_shows_which_stress_is_the_usual_one():
    shares = {form.replace("+", ""): {marked(form): 1} for form in ["наста+ла", "ти+хая"]}
    shares["пора"] = {marked("по+ра"): 0.5, marked("пора+"): 0.5}
    found = in_verse(shares, [Poem([Stanza(["Настала тихая пора"] * 8)], language="ru")])
    assert found == {"пора": pytest.approx({marked("по+ра"): 0.1, marked("пора+"): 0.9})}


def test_the_stress_model_learns_a_dictionary():
    words = ["вода+", "по+ле", "мо+ре", "доро+га", "молоко+"]
    alphabet, stress = Alphabet("".join(map(chr, range(ord("а"), ord("ё") + 1)))), Stress(4)
    teach_stress(stress, alphabet, {marked(word): 1 for word in words})
    plain = torch.from_numpy(alphabet.encode([word.replace("+", "") for word in words]))
    places = stress.chances(*stress.candidates(plain)).sum(2).argmax(1)
    assert (9 - places).tolist() == [len(word.partition("+")[2]) for word in words]


@pytest.mark.parametrize(
    ("language", "ends", "scheme"),
    [
        ("cs", "voda noci svoboda pomoci", "abab"),
        ("es", "nave día sabe alegría", "abab"),
        ("es", "cielo camino mar tarde", "abcd"),
        ("it", "foglia l'amore dolore voglia", "abba"),
        ("it", "notte sole vita mondo", "abcd"),
        ("pt", "beleza mesa coração mão", "aabb"),
        ("ru", "дорога рука порога река", "abab"),
        ("ru", "идет поле мед воле", "abab"),
    ],
)
def test_the_shipped_model_hears_the_rhymes(tagger, language, ends, scheme):
    found = tagger.tag(poem(ends, language=language))
    assert (letters(found), found.warning, found.note) == ([scheme], None, None)


def test_a_half_rhymed_russian_poem_needs_no_stanza_breaks(tagger):
    ends = "вечер костерок причала ветерок лавке луну сказки сну тучи окно ветер зерно"
    assert tagger.tag(poem(ends, language="ru")).scheme == Scheme("abcbdefeghih")


def test_russian_words_that_end_alike_rhyme_only_with_the_same_stress(tagger):
    scores = tagger.score_pairs([("вода", "беда", "ru"), ("вода", "свобода", "ru"), ("победа", "беда", "ru")])
    assert [score.label is Label.RHYME for score in scores] == [True, False, False]


@pytest.mark.parametrize("language", ["es", "pt"])
def test_a_fixed_form_does_not_make_a_rhyme_of_a_wrong_word(tagger, language):
    octaves = ["vida fama perdida dama querida chama dor amor", "gente terra presente guerra ardente serra mar cantar"]
    found = tagger.tag(poem(*octaves * 2, "vida fama perdida mundo querida dama dor amor", language=language))
    assert letters(found)[-1] == "abacabdd"


def test_a_spanish_ballad_has_assonance_in_its_even_lines(tagger):
    ends = ["río", "mañana", "caballo", "plata", "monte", "agua", "noche", "casa"]
    found = tagger.tag(Poem([Stanza([f"por la {end}" for end in ends])], language="es"), assonance=True)
    assert [found.scheme.label(1, line) for line in (2, 3, 5, 7)] == [Label.NONE, *[Label.ASSONANCE] * 3]
