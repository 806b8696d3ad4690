"""Kinds, cadences and rhyming parts with the shipped weights. A model wrote the lines."""

import pytest

from corpora.verse import Poem, Problem, Scheme, SchemeError, Stanza
from corpora.verse.poem import BROKEN_LINE
from scoring import kinds

# The two line ends with their rhyming parts in brackets, the cadence's first letter, and the kind.
PAIRS = {
    "en": [
        ("l[ove]", "m[ove]!", "m", "imperfect (STRUT : GOOSE, eye rhyme)"),
        ("l[ight]", "n[ight],", "m", "perfect"),
        ("l[ight]", "fl[ight]", "m", "perfect"),
        ("l[ight]", "del[ight]", "m", "rich"),
        ("s[ea]", "s[ee]", "m", "rich"),
        ("H[eart]", "h[eart]", "m", "identical"),
        ("[one]", "s[un]", "m", "perfect"),
        ("l[oue],12", "ab[ove] (3)", "m", "perfect"),
        ("l[ost]", "c[ost]", "m", "perfect"),
        ("poss[est]", "br[east]", "m", "perfect"),
        ("t[ime]", "f[ine]", "m", "imperfect (m : n)"),
        ("they kn[ow it].", "p[oet]", "f", "perfect"),
        ("we sh[ow it]", "we kn[ow it]", "f", "perfect"),
        ("to m[e]", "the tr[ee]", "m", "perfect"),
        ("eternit[y]", "s[ea]", "m", "perfect"),
        ("t[enderly]", "sl[enderly]", "d", "perfect"),
        ("f[ire]", "des[ire]", "m", "perfect"),
        ("fl[ower]", "h[our]", "m", "perfect"),
        ("t[ear]", "c[are]", "m", "perfect"),
        ("w[ind]", "f[ind]", "m", "imperfect (KIT : PRICE, eye rhyme)"),
        ("l[ov’d]", "pr[ov'd]", "m", "imperfect (STRUT : GOOSE, eye rhyme)"),
    ],
    "de": [
        ("Bl[ick]", "Gl[ück]", "m", "imperfect (ü : i)"),
        ("Gl[uͤck]/", "Bl[ick].", "m", "imperfect (ü : i)"),
        ("gr[ün]", "z[iehn]", "m", "imperfect (ü : i)"),
        ("H[ertz]", "Schm[erz]", "m", "perfect"),
        ("L[uſt]", "Br[uſt]", "m", "perfect"),
        ("G[ast]", "L[ast]", "m", "perfect"),
        ("ſ[ol]", "v[oll]", "m", "perfect"),
        ("L[and]", "bek[annt]", "m", "perfect"),
        ("Ewigk[eit]", "Z[eit]", "m", "perfect"),
        ("König[in]", "S[inn]", "m", "perfect"),
        ("W[ahrheit]", "Kl[arheit]", "f", "perfect"),
        ("Fr[eude]", "L[eide]", "f", "imperfect (eu : ei)"),
        ("B[ahn]", "k[ann]", "m", "imperfect (a : long a)"),
        ("S[alz]", "H[als]", "m", "imperfect (t : none)"),
        ("ſt[erbliche]", "verd[erbliche]", "d", "perfect"),
        ("die gr[üßen]", "die ſ[uͤſſen]", "f", "perfect"),
        ("Fruͤhlings⸗Z[eit]", "w[eit]", "m", "perfect"),
        ("ſ[eyn]", "all[ein]", "m", "perfect"),
    ],
    "fr": [
        ("am[our]", "j[our]", "m", "perfect"),
        ("l’[ombre]", "s[ombre]", "f", "rich"),
        ("v[ie]", "env[ie]", "f", "perfect"),
        ("m[er]", "m[ère]", "m", "imperfect (mute e : none)"),
        ("ils ch[antent]", "ils v[antent]", "f", "perfect"),
        ("souv[ent]", "v[ent]", "m", "perfect"),
        ("chant[aient]", "rest[aient]", "m", "perfect"),
        ("ann[ées]", "fum[ées]", "f", "perfect"),
        ("que s[ais-je] ?", "n[eige]", "f", "perfect"),
        ("m[aistre]", "[estre]", "f", "rich"),
        ("tourm[ens]", "t[emps]", "m", "perfect"),
        ("f[aict]", "secr[et]", "m", "perfect"),
        ("lumi[ere]", "t[erre]", "f", "perfect"),
        ("t[este]", "f[ête]", "f", "perfect"),
        ("r[este]", "f[ête]", "f", "imperfect (s : none)"),
        ("b[eau]", "[eau]", "m", "perfect"),
    ],
    "cs": [
        ("l[áska]", "p[áska]", "f", "perfect"),
        ("l[ed]", "kv[ět]", "m", "perfect"),
        ("milov[at]", "sn[ad]", "m", "perfect"),
        ("d[á-li]", "sk[ály]", "f", "perfect"),
        ("n[a zem]", "r[ázem]", "f", "imperfect (a : á)"),
    ],
    "es": [
        ("ci[elo]", "su[elo]", "f", "perfect"),
        ("am[or]", "fl[or]", "m", "perfect"),
        ("p[álido]", "c[álido]", "d", "perfect"),
        ("fu[erte]", "mu[erte]", "f", "perfect"),
        ("mu[erte]", "Mu[erte]", "f", "identical"),
        ("n[ave]", "s[abe]", "f", "perfect"),
        ("alegr[ia]", "d[ía]", "f", "perfect"),
        ("c[asa]", "c[ama]", "f", "imperfect (m : s)"),
    ],
    "it": [
        ("am[ore]", "cu[ore]", "f", "perfect"),
        ("citt[à]", "sar[à]", "m", "perfect"),
        ("citt[a]'", "sar[à]", "m", "perfect"),
        ("t[enere]", "c[enere]", "d", "perfect"),
        ("m[ai]", "r[ai]", "f", "perfect"),
        ("l'[alma]", "p[alma]", "f", "perfect"),
    ],
    "pt": [
        ("coraç[ão]", "m[ão]", "m", "perfect"),
        ("gl[ória]", "mem[ória]", "f", "perfect"),
        ("m[ágoas]", "[águas]", "f", "perfect"),
        ("t[erra]", "gu[erra]", "f", "perfect"),
        ("v[ê-la]", "estr[ela]", "f", "perfect"),
        ("b[em]", "tamb[ém]", "m", "rich"),
    ],
    "ru": [
        ("кр[овь]", "люб[овь]", "m", "perfect"),
        ("вод[а]", "бед[а]", "m", "perfect"),
        ("вод[а]", "рук[а]", "m", "imperfect (д : к)"),
        ("стр[оит]", "в[оет]", "f", "perfect"),
        ("сл[ово]", "сн[ова]", "f", "perfect"),
        ("ид[ет]", "пол[ёт]", "m", "perfect"),
        ("с[ад]", "бр[атъ]", "m", "perfect"),
        ("стр[анники]", "изгн[анники]", "d", "perfect"),
        ("з[а́мок]", "р[амок]", "f", "perfect"),
        ("з[а́мок]", "р[\u00e1мок]", "f", "perfect"),
        ("р[ѣ́чью]", "карт[е́чью]", "f", "perfect"),
        ("мог[у ли]", "п[ули]", "f", "perfect"),
    ],
}


def rhymed(lines, language, groups=None):
    return Poem([Stanza(list(lines), scheme=Scheme(groups or "a" * len(lines)))], language=language)


@pytest.mark.parametrize("language", kinds.LANGUAGES)
def test_pairs_get_their_parts_cadence_and_kind(pronouncer, language):
    def described(*marked):
        found = pronouncer.describe(rhymed([line.replace("[", "").replace("]", "") for line in marked], language))
        parts = [(line.text, *line.span) for line in found.lines]
        marked = [f"{text[:start]}[{text[start:stop]}]{text[stop:]}" for text, start, stop in parts]
        return *marked, found.cadences[0][0], str(found.pairs[0])

    assert [described(*case[:2]) for case in PAIRS[language]] == PAIRS[language]


def test_what_cannot_be_heard_gets_nothing(pronouncer):
    lines = ["the harbour light", "it was in 1813", "* * *", "and so a λόγος", "the mid-", "Mr. Wh", "a quiet night"]
    poem = rhymed(lines, "en-GB")
    poem.stanzas[0].problems = [Problem(BROKEN_LINE, "", 4)]
    found = pronouncer.describe(poem)
    assert found.cadences == ["masculine", None, None, None, None, None, "masculine"]
    assert [pair[:3] for pair in found.pairs if pair.kind] == [(0, 6, "perfect")]
    for language in ("fi", None):
        assert kinds.words_to_pronounce(rhymed(["talo", "valo"], language)) == set()
        assert pronouncer.describe(rhymed(["talo", "valo"], language)) == ([None, None], [kinds.Pair(0, 1)])


def test_a_correction_changes_the_kind(pronouncer):
    poem = rhymed(["my only Love,", "the tides that move"], "en")
    sounds = pronouncer.pronounce(kinds.words_to_pronounce(poem), "en")
    assert sounds == {"love": "l ˈʌ v", "move": "m ˈuː v"}
    sounds[kinds.word_key("Love", "en")] = kinds.parse_sounds("/lu:v/", "en")
    assert kinds.describe(poem, sounds).pairs[0].kind == "perfect"
    assert kinds.describe(poem, {}).pairs[0].kind is None


def test_the_other_lines_lengths_place_a_doubtful_stress():
    sounds = {"замок": "z ˈa m ə k@0.5|z ɐ m ˈo k@0.5", "дом": "d ˈo m", "лес": "lʲ ˈe s"}
    for line, cadence in (("стоит высокий замок", "feminine"), ("висит большой замок", "masculine")):
        poem = rhymed(["стоит высокий дом", "шумит зелёный лес", line], "ru", "abc")
        assert kinds.describe(poem, sounds).cadences[2] == cadence


def test_pairs_follow_the_scheme_and_grow_linearly():
    poem = Poem([Stanza(["a", "b"], scheme=Scheme("ab", "aa")), Stanza(["c", "d"], scheme=Scheme("aa")), Stanza(["e"])])
    assert [pair[:2] for pair in kinds.describe(poem, {}).pairs] == [(2, 3)]
    assert [pair[:2] for pair in kinds.describe(poem, {}, Scheme("abcda")).pairs] == [(0, 4)]
    assert len(kinds.describe(rhymed(["day"] * 500, "en"), {}).pairs) < 500 * 12
    with pytest.raises(SchemeError, match="2 letters for 5 lines"):
        kinds.describe(poem, {}, Scheme("aa"))


@pytest.mark.parametrize("language", kinds.LANGUAGES)
def test_the_palette_and_the_pronouncer_use_the_same_sounds(pronouncer, language):
    palette = kinds.inventory(language)
    spoken = pronouncer.pronounce([kinds.word_key(sound.example, language) for sound in palette], language)
    for text in spoken.values():
        likeliest = text.partition("@")[0]
        assert kinds.parse_sounds(kinds.show_sounds(likeliest, language), language) == likeliest
