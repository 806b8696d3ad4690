import pytest

from annotator.models import Annotation, Campaign, Membership
from annotator.work import guidelines, practice_stanzas
from corpora.verse import InputError, Scheme, end_word, notation

ROUND = "# A remark\nby day\naway\n= aa\n> Both end\n> in -ay.\nthe sea\nthe land\n=--\n"


def test_a_round_is_read_even_without_empty_lines():
    assert practice_stanzas.parse(ROUND) == [
        practice_stanzas.Exercise(("by day", "away"), notation.parse("aa"), "Both end in -ay."),
        practice_stanzas.Exercise(("the sea", "the land"), notation.parse("ab"), ""),
    ]


# The vowels of each shipped end word from its last stress on, model-labelled. Imperfect rhymes count as one sound.
VOWELS = {
    "en": {
        "eɪ": "day rail stay sail lane rain say",
        "oʊ": "stone alone below go low",
        "aɪ": "wire bite fire night light tide industry by",
        "ɪ": "will sill",
        "ɛ": "fed bed read",
        "ʌ": "prove love",
        "ɑː": "dark",
        "iː": "trees",
    },
    "de": {
        "a": "an Gespann Nacht gemacht Strand",
        "aː-ə": "Wagen schlagen sagen Schlafe Schafe",
        "ɛ": "Geld Feld",
        "ɛː-ə": "träge Säge",
        "eː": "Wehr Meer",
        "oː": "Gartentor vor",
        "ɪ": "still will",
        "ɪ-ə": "finden anzuzuͤnden",
        "iː-ə": "ziehen blühen",
        "aɪ": "verſchneyt Zeit",
        "aɪ-ə": "beizeiten einläuten",
        "ʊ": "rund Hund bunt",
    },
    "fr": {
        "a": "rivage sillage portail bétail halage bras rats tard écart brouillard plage équipage table",
        "ɛ̃": "raisin voisin",
        "ɛ": "pierre lierre berge hiver mer attendait",
        "i": "minuit bruit dire lire ville rive file arrive",
        "o": "ruisseau eau hameau ormeau",
        "y": "mûre ramure",
    },
    "cs": {
        "a": "dál vzal",
        "a-a": "stála vrata koťata",
        "a-e": "váže paže náhle",
        "a-i": "válí pálí mraky taky",
        "e": "les pes led svět den sen ven",
        "e-o": "seno uklizeno",
        "e-u": "městu cestu",
        "i-a": "dřímá zima",
        "i-u": "jihu knihu",
        "o-e": "pole hoře stole dvoře",
        "o-i": "vody rosy nosí",
        "ou": "kouř",
    },
    "es": {
        "a": "hogar acostar contar",
        "a-a": "mañana campana cañas",
        "a-e": "sabe nave tarde calle arde valle",
        "a-o": "tejado ganado brazo",
        "e": "llover comprender",
        "e-a": "cigüeñas peñas mesa pesa",
        "e-e": "fuente lentamente",
        "e-o": "puerto despierto",
        "i-a": "niña mejilla",
        "i-o": "molino camino ruido encendido",
        "o-o": "soto",
        "u-e": "lumbre costumbre",
        "u-o": "juncos",
    },
    "it": {
        "a-e": "sale",
        "a-i": "sassi",
        "a-o": "gatto piatto fatto",
        "e-a": "sera riviera leggera lanterna",
        "e-o": "frumento vento tetto letto",
        "i-a": "mattina china vetrina marina collina cucina",
        "i-e": "dire dormire",
        "o-a": "soglia foglia",
        "o-e": "ore cuore sole monte parole fonte",
        "u-a": "una luna",
        "u-e": "fiume",
        "u-o": "muro scuro",
    },
    "pt": {
        "a": "pomar devagar lar jantar",
        "a-a": "canas",
        "a-o": "telhado gado ceifado barco prado arco",
        "ã": "cão pão lição",
        "e": "esconder ver",
        "e-a": "ribeira lavadeira mesa tristeza",
        "i-a": "andorinhas vinhas ria dia amiga",
        "i-o": "moinho caminho rio",
        "o-a": "hora fora",
        "õ": "limões canções",
        "u-e": "lume costume",
        "u-o": "muro",
    },
    "ru": {
        "a": "спеша шурша",
        "a-ə": "ограды рады закате хате чайки",
        "e": "заре дворе",
        "e-ə": "мельник ельник",
        "e-ə-ə": "вечером",
        "i": "камыш мышь реки мешки говорить гасить",
        "i-ə": "сливы разливы",
        "o": "стеной сосной кот идёт ворот смолой рожь бугром дрожь гром",
        "o-ə": "дорогу понемногу",
        "o-ə-ə": "одинокая",
        "u": "звук друг",
    },
}

# As campaigns of the first release have stored it, with or without assonance.
FERRY = """The ferry leaves at break of day
with apples stacked along the rail,
and children on the landing stay
to watch the dwindling of its sail.
= abab
> Day rhymes with stay, and rail with sail. Each new sound takes a new letter.
"""
SWALLOWS = """The swallows gather on the wire,
the mornings have begun to bite;
we drag the settle to the fire
and shut the shutters for the night,
and let the year go where it will
beyond the candle on the sill.
= ababcc
> Bite and night rhyme although they are spelt differently. The last two lines bring a third sound.
"""


def shipped(language, assonance):
    return practice_stanzas.parse(practice_stanzas.default_text(language, assonance=assonance))


@pytest.mark.parametrize("language", ["en", "de-AT", "fr", "cs", "es", "it", "pt-BR", "ru", "nl", ""])
def test_the_shipped_rounds_explain_every_stanza_and_have_assonance_only_on_request(language):
    plain, wider = shipped(language, False), shipped(language, True)
    assert len(plain) == 6 and all(exercise.explanation for exercise in plain + wider)
    rhymes = {exercise.lines: exercise.scheme.without_assonance() for exercise in wider}
    assert len(rhymes) == len(wider) and all(exercise.scheme == rhymes[exercise.lines] for exercise in plain)
    assert any("a~b" in notation.write(exercise.scheme) and "a~b" in exercise.explanation for exercise in wider)
    assert "`abab a~b`" in guidelines.default_text(language)


@pytest.mark.parametrize("language", VOWELS)
def test_the_shipped_schemes_join_exactly_the_lines_that_share_their_vowels(language):
    vowels = {word: sound for sound, words in VOWELS[language].items() for word in words.split()}
    for exercise in shipped(language, True):
        sounds = [vowels[end_word(line).rpartition("'")[2]] for line in exercise.lines]
        assert exercise.scheme == Scheme(exercise.scheme.groups, sounds), exercise.lines[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("one\ntwo\n= aab", "Line 3: The scheme has 3 letters for 2 lines"),
        ("\n\none\ntwo", "Line 4: Each practice stanza needs one scheme"),
        ("one\ntwo\n= aa\n= ab", "Line 4: Each practice stanza needs one scheme"),
        ("one\n= a", "Line 1: A practice stanza needs two lines"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        practice_stanzas.parse(text)


def try_round(student, *schemes):
    units = student.todo(again=True)
    pairs = zip(units, schemes, strict=False)
    return [student.post("work_practice", stanza=unit["id"], scheme=scheme).json() for unit, scheme in pairs]


def test_work_begins_only_after_a_try_that_reaches_the_pass_mark(seminar):
    alice, *_ = seminar(practice=ROUND, pass_percent=100)
    assert "-ay" not in str(alice.next())
    right, wrong = try_round(alice, "bb", "aa")
    assert (right["right"], right["explanation"]) == (True, "Both end in -ay.")
    assert (wrong["right"], wrong["scheme"]["letters"]) == (False, ["-", "-"])
    assert alice.stop() == "practice_failed"
    try_round(alice, "aa", "ab")
    assert alice.stop() == "practice_passed"
    assert alice.next()["sheet"]["kind"] == "poem"
    assert not Annotation.objects.exists()
    assert Membership.objects.get(practice_passed=True).practice_tries == 2


def test_the_first_answer_stands_and_survives_an_edit_of_the_round(seminar):
    alice, *_ = seminar(practice=ROUND, pass_percent=100)
    first = alice.todo()[0]
    for scheme in ("ab", "aa"):
        alice.post("work_practice", stanza=first["id"], scheme=scheme)
    Campaign.objects.update(practice=f"near\nhere\n= aa\n\n{ROUND}")
    assert len(try_round(alice, "aa", "ab", "aa")) == 2
    assert "2 of 3" in alice.next()["stop"]["message"]


@pytest.mark.parametrize(("assonance", "join"), [(True, " a~b"), (False, "")])
def test_a_stored_copy_of_a_shipped_stanza_is_marked_by_the_guidelines(seminar, assonance, join):
    alice, *_ = seminar(practice=f"{FERRY}\n{SWALLOWS}".replace("\n", "\r\n"), assonance=assonance)
    assert [reply["right"] for reply in try_round(alice, f"abab{join}", f"ababcc{join}")] == [True, True]


@pytest.mark.parametrize("change", [("apples", "pears"), ("Each new sound", "Here we ignore the vowel. Each sound")])
def test_a_stanza_that_the_curator_has_changed_keeps_its_scheme(seminar, change):
    alice, *_ = seminar(practice=FERRY.replace(*change), assonance=True)
    assert try_round(alice, "abab")[0]["right"]


def test_an_answer_that_an_old_scheme_marked_wrong_counts(seminar):
    alice, *_ = seminar(practice=FERRY, assonance=True, pass_percent=100)
    marked = {"stanza": alice.todo()[0]["id"], "scheme": "abab a~b", "right": False}
    Membership.objects.update(practice_answers=[marked])
    assert alice.stop() == "practice_passed"
    assert Membership.objects.get(user=alice.user).practice_answers == [marked | {"right": True}]
