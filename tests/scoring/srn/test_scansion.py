"""How the metre and a rhyme partner settle Russian stress. The verse is model-written."""

import pytest

from corpora.verse import Label, Poem, Scheme, Stanza
from scoring.srn import Tagger, modelfile
from scoring.srn._endings import ACCENTED_VOWELS, printed_stress
from scoring.srn._model import Model
from scoring.srn.modelfile import SHIPPED_MODEL
from scoring.srn.training import fine_tune
from scoring.srn.training._examples import Corpus
from tests.scoring.srn.verse import letters

IAMBS = ["Уходит медленно дорога,", "Темнеет сонная река,", "Стоит берёза у порога,", "Плывут над полем облака."]
TROCHEES = ["Ветер гонит по дороге", "Листья жёлтые вперёд,", "Кошка дремлет на пороге,", "Вечер медленно идёт."]
ANAPAESTS = ["Над рекою поднялся туман,", "Загорелась над лесом звезда,", "Одиноко шумит океан,"]
LABELLED = [Poem([Stanza(lines, scheme=Scheme("abab"))], language="ru") for lines in (IAMBS, TROCHEES)]


def russian(*stanzas):
    return Poem([Stanza(lines) for lines in stanzas], language="ru")


@pytest.fixture(scope="module")
def submodel():
    return Model.load(SHIPPED_MODEL)[0].submodel("ru")


@pytest.mark.parametrize(
    ("before", "line", "ending"),
    [
        (IAMBS, "Висит заржавленный замок.", "замОк"),
        (IAMBS, "Стоит заброшенный наш замок.", "зАмок"),
        (TROCHEES, "Спит в тумане старый замок.", "зАмок"),
        (ANAPAESTS, "На воротах тяжёлый замок.", "замОк"),
        (IAMBS, "ВИСИТЪ ЗАРЖАВЛЕННЫЙ ЗАМОКЪ!", "замОк"),
        (TROCHEES, "Эту песню вспоминаю я.", "спОминАю Я"),
        # An end word without its line has no metre.
        (IAMBS, "замок", "замок"),
        (IAMBS, "* * *", ""),
        (IAMBS, "Der Himmel ist blau", "blau"),
    ],
)
def test_the_beats_of_an_ending_follow_from_the_metre(submodel, before, line, ending):
    assert submodel.endings([russian(before, [line])], "ru")[0][-1] == ending


def test_a_poem_takes_no_metre_from_the_poems_beside_it(submodel):
    poems = [russian(IAMBS * 2), russian(["Вот и замок"]), russian(), russian(TROCHEES * 2)]
    assert submodel.endings(poems, "ru") == [submodel.endings([poem], "ru")[0] for poem in poems]


def test_other_languages_get_no_beats(submodel):
    assert submodel.endings([russian(IAMBS)], "uk") == [["дорога", "река", "порога", "облака"]]


def test_a_word_with_two_stresses_rhymes_in_both_ways(tagger):
    pairs = [("замок", "порог"), ("замок", "рамок"), ("порог", "рамок"), ("мука", "рука"), ("мука", "разлука")]
    scores = tagger.score_pairs([(*pair, "ru") for pair in pairs])
    assert [score.label is Label.RHYME for score in scores] == [True, True, False, True, True]


def test_the_metre_decides_which_of_its_rhymes_a_word_has(tagger):
    def rhymes(line):
        found = tagger.tag(russian(IAMBS, ["Темнеет каменный порог,", line, "Глядят портреты из-за рамок."]))
        return letters(found)[1]

    assert (rhymes("Висит заржавленный замок,"), rhymes("Стоит заброшенный наш замок,")) == ("aab", "abb")


@pytest.mark.parametrize(
    ("word", "index"),
    [
        ("за\u0301мок", -4),
        ("ЗАМО\u0301КЪ", -2),
        # Web pages often have a Latin letter for the accented one.
        ("зам\u00f3к", -2),
        ("\u00f3кна", -4),
        ("война\u0301", -1),
        ("рѣ\u0301чью", -4),
        ("зам[о\u0301]к", -2),
        ("све\u0301тло-си\u0301ний", -4),
        ("кто\u0301-нибудь", None),
        ("замок", None),
        ("замок\u0301", None),
        ("café", None),
    ],
)
def test_an_editions_accent_is_found(word, index):
    assert printed_stress(word) == index


def test_an_accent_settles_the_stress_of_a_word_alone(tagger):
    def rhymes(word):
        scores = tagger.score_pairs([(word, other, "ru") for other in ("порог", "рамок")])
        return [score.label is Label.RHYME for score in scores]

    assert rhymes("замо\u0301к") == [True, False]
    assert rhymes("за\u0301мок") == [False, True]


def test_an_accent_outweighs_the_metre(tagger):
    stanza = ["Темнеет каменный порог,", "Висит заржавленный за\u0301мок,", "Глядят портреты из-за рамок."]
    found = tagger.tag(russian(IAMBS, stanza))
    assert (letters(found)[1], found.warning) == ("abb", None)


def test_a_late_beat_of_an_accented_word_can_carry_the_rhyme(submodel):
    def ending(line):
        return submodel.endings([russian(IAMBS, [line])], "ru")[0][-1]

    assert ending("Плывёт над полем о\u0301блако.") == ACCENTED_VOWELS["о"] + "блакО"
    assert ending("Висит заржавленный за\u0301мок.") == "з" + ACCENTED_VOWELS["а"] + "мок"


def test_training_reads_the_endings_as_tagging_does(submodel):
    corpus = Corpus(LABELLED[:1], (), vocabulary=False, scanner=submodel)
    assert corpus.examples["ru"].endings == ["дорОга", "рекА", "порОга", "ОблакА"]
    pair = ("за\u0301мок", "рамок", "ru", Label.RHYME)
    (read,) = Corpus((), [pair], vocabulary=False, scanner=submodel).examples["ru"].pairs
    assert read.first == submodel.phrase_ending(pair[0], "ru") != "замок"


def test_a_fine_tuned_model_still_hears_both_stresses(tmp_path):
    fine_tune(SHIPPED_MODEL, LABELLED, tmp_path / "model", epochs=1)
    scores = Tagger.load(tmp_path / "model").score_pairs([("мука", "рука", "ru"), ("мука", "разлука", "ru")])
    assert [score.label for score in scores] == [Label.RHYME, Label.RHYME]


def test_russian_can_be_learnt_from_a_network_that_knows_no_beats(tmp_path):
    fine_tune(SHIPPED_MODEL, LABELLED * 3, tmp_path / "model", epochs=1, like="de")
    assert not Model.load(tmp_path / "model")[0].submodel("ru").scans


def test_a_russian_network_of_format_2_keeps_its_one_guess_and_gets_no_beats(tmp_path):
    info, description, arrays = modelfile._read(SHIPPED_MODEL)
    for expert in description["experts"]:
        expert.pop("scans")
    modelfile._write(tmp_path / "model", description | {"format": 2}, arrays, info._seen)
    old = Model.load(tmp_path / "model")[0].submodel("ru")
    assert old.endings([russian(IAMBS)], "ru") == [["дорога", "река", "порога", "облака"]]
    assert old.vectors(["замок"], old.index("ru")).shape == (1, 4, 32)
