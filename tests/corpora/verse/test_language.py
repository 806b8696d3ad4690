import pytest

from corpora.verse import language


@pytest.mark.parametrize(
    ("name", "code"),
    [("deu", "de"), ("de-DE", "de"), (" German", "de"), ("FR_ca", "fr"), ("gmh", "gmh"), ("und", None), ("N.A.", None)],
)
def test_names_become_codes(name, code):
    assert language.normalise(name) == code


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("Jch ſteh am Wehr vnd ſeh das Waſſer nicht/ es iſt mit mir", "de"),
        ("The harbour empties with the tide, and every boat is on its side", "en"),
        ("Le bateau dort dans le port et je ne vois plus la mer", "fr"),
        ("El barco duerme en el puerto y yo no veo más las olas", "es"),
        ("La barca dorme nel porto e io non vedo più il mare", "it"),
        ("Het water is weg en ik zie de boten niet meer", "nl"),
        ("И лодка спит на берегу, а я не вижу, где она", "ru"),
        ("И ло\u0301дка спит на берегу\u0301, а я не ви\u0301жу, где она\u0301", "ru"),
        ("Надъ тихимъ лѣсомъ вѣтеръ стихъ, и въ синемъ небѣ мѣсяцъ всталъ", "ru"),
        ("Loďka spí u břehu a já už nevidím moře", "cs"),
        ("O barco dorme no porto e eu já não vejo as ondas", "pt"),
        ("Jeg gikk langs stranden i går kveld, og båtene lå stille", "no"),
        ("Deniz çekildi, kayıklar kumda uyuyor bu akşam", "tr"),
        ("潮水退去港口空，一只海鸥立晚风。小船静静沙上卧，远山渐入暮云中。", "zh"),
        ("zorp blik tanu mek vorp", None),
        ("Tide, side", None),
        ("la la la la la la", None),
    ],
)
def test_the_language_is_guessed_or_left_open(line, code):
    assert language.guess([line]) == code
