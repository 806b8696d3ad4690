import pytest

from corpora.verse import Stanza
from scoring.srn._endings import READING, READINGS, Alphabet


@pytest.mark.parametrize(
    ("language", "line", "ending"),
    [
        ("ru", "и тишина\u0301,", "тишина"),
        ("ru", "Всё\u0301 моё!", "моё"),
        ("ru", "своею рѣ\u0301чью", "речью"),
        ("ru", "над землёй", "землёй"),
        ("ru", "над водои\u0306", "водой"),
        ("ru", "Latin twins: вoдa", "вода"),
        ("ru", "ты придёшь ли?", "придёшь ли"),
        ("ru", "въ лѣсахъ", "лесах"),
        ("uk", "у лісі", "лісі"),
        ("it", "quel ch'io udi'.", "udì"),
        ("it", "e disse: 'amore'", "amore"),
        ("cs", "nad řekou zdá se", "zdá se"),
        ("cs", "Krásná", "krásná"),
        ("es", "¿quién canto\u0301?", "cantó"),
        ("it", "foglie d’oro", "d'oro"),
        ("pt", "quero dizer-lhe", "dizer-lhe"),
        ("mk", "ноќ", "ноќ"),
        ("el", "τῆς ψυχῆς", "ψυχήσ"),
        ("el", "ἡ ἀγάπη", "αγάπη"),
        ("hi", "नदी का पानी", "पानी"),
        ("fa", "گل\u200cها", "گلها"),
        ("ar", "جميـــل", "جميل"),
        ("he", "שָׁל\u0591וֹם", "שָׁלוֹם"),
        ("ko", "푸른 강", "\u1100\u1161\u11bc"),
    ],
)
def test_an_ending_keeps_what_is_heard(language, line, ending):
    assert READING.stanza_endings(Stanza([line]), language) == [ending]
    assert READING.phrase_ending(line, language) == ending


def test_networks_of_the_first_release_are_read_to_as_they_were_trained():
    stanza = Stanza(["zdá se", "тишина\u0301", "گل\u200cها", "강"])
    assert READINGS[1].stanza_endings(stanza, "cs") == ["se", "тишина\u0301", "ها", "강"]


@pytest.mark.parametrize("words", ["पानी पीना", "강 방", "שָׁם שֵׁם", "být byt", "всё все"])
def test_a_grown_alphabet_has_a_number_for_each_letter_and_mark(words):
    endings = [READING.spell(word) for word in words.split()]
    alphabet = Alphabet().extended(5 * endings)
    rows = alphabet.encode(endings).tolist()
    assert ["".join(alphabet.letters[number - 1] for number in row if number) for row in rows] == endings
