import pytest

from corpora.verse import end_word, fold


@pytest.mark.parametrize(
    ("line", "word", "folded"),
    [
        ("Das iſt ſchoͤn/", "ſchoͤn", "schön"),
        ("Plein d’espoir. 25", "d’espoir", "d'espoir"),
        ("Wir wollen geh´n!", "geh´n", "geh'n"),
        ("Wir wollen geh`n!", "geh`n", "geh'n"),
        ("Sie zu lieb[e]n,", "lieb[e]n", "lieben"),
        ("Im Mühlen⸗Bach —", "Mühlen⸗Bach", "mühlen-bach"),
        ("The sea--the tide--", "tide", "tide"),
        ("He said 'the tide'", "tide", "tide"),
        ("* * *", "", ""),
    ],
)
def test_the_end_word_is_whole(line, word, folded):
    assert (end_word(line), fold(end_word(line))) == (word, folded)
