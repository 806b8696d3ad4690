import pytest

from annotator.work.spelling import modernise


@pytest.mark.parametrize(
    ("language", "old", "modern"),
    [
        ("de", "Vnd auff dem Thor / ſo ſchoͤn vnd frey", "Und auf dem Tor, so schön und frei"),
        ("de", "jhr Hertz iſt trew / die Fraw voll Muth", "ihr Herz ist treu, die Frau voll Mut"),
        ("en", "vpon my loue", "upon my love"),
        ("fr", "vn roy qui avoit", "un roi qui avait"),
        ("cs", "Weliká sláwa", "Veliká sláva"),
        ("es", "quando vn coraçon passa", "cuando un corazon pasa"),
        ("it", "vn huomo senza gioja", "un uomo senza gioia"),
        ("pt", "huma bella nympha", "uma bela ninfa"),
        ("ru", "Въ синемъ небѣ сіяетъ", "В синем небе сияет"),
        ("", "ſchoͤn vnd", "schön vnd"),
    ],
)
def test_old_spellings_are_modernised(language, old, modern):
    assert modernise(old, language) == modern


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "ewig bewegt der Löwe etwa Thron und Theater, entzwei in Bayern"),
        ("en", "the true queen of blue pursues the queue"),
        ("fr", "ils voient qu'il faut qu'ils soient trois"),
        ("es", "el que quiere pasa la calle"),
        ("it", "ho un hotel e una bella giacca"),
        ("pt", "vem connosco a essa terra humana"),
        ("ru", "объём и мо\u0301й подъезд"),
    ],
)
def test_modern_words_stay(language, text):
    assert modernise(text, language) == text
