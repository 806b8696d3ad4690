import pytest

from corpora.verse import InputError
from scoring import kinds


@pytest.mark.parametrize(
    ("language", "typed", "stored", "shown"),
    [
        ("de", " /'li:bə/ ", "l ˈiː b ə", "ˈliːbə"),
        ("de", "[ˈaːbn̩tˌʁoːt]", "ˈaː b ə n t r ˌoː t", "ˈaːbənˌtroːt"),
        ("de", "g l ʏ k", "ɡ l ˈʏ k", "ˈɡlʏk"),
        ("de", "t͡saɪ̯t", "t s ˈaɪ t", "ˈtsaɪt"),
        ("en", "wɪnd | waind", "w ˈɪ n d@1|w ˈaɪ n d@0.5", "ˈwɪnd | ˈwaɪnd"),
        ("en", "'kɔːt.ʃɪp", "k ˈɔː t ʃ ɪ p", "ˈkɔːt.ʃɪp"),
        ("fr", "amur", "a m ˈu ʁ", "aˈmuʁ"),
        ("cs", "la:ska", "l ˈaː s k a", "ˈlaːska"),
        ("ru", "lʲu'bofʲ", "lʲ u b ˈo fʲ", "lʲuˈbofʲ"),
    ],
)
def test_typed_sounds_are_stored_and_shown(language, typed, stored, shown):
    assert kinds.parse_sounds(typed, language) == stored
    assert kinds.show_sounds(stored, language) == shown


@pytest.mark.parametrize(
    ("language", "typed", "message"),
    [
        ("de", "'ɡlük", "“ü” is not among"),
        ("de", "'θa:l", "“θ” is not among"),
        ("de", "ta:l@2", "“@” is not among"),
        ("de", "li:bə", "before the stressed syllable"),
        ("de", "li:bə'", "before the stressed syllable"),
        ("de", "", "at least one vowel"),
        ("de", "ta:l|", "at least one vowel"),
        ("de", "a" * 201, "at most 200"),
        ("fi", "'talo", "“fi” are not known"),
    ],
)
def test_faulty_sounds_are_refused_with_the_cause(language, typed, message):
    with pytest.raises(InputError, match=message):
        kinds.parse_sounds(typed, language)
