from corpora.verse import Scheme
from corpora.verse.broken import broken_lines
from corpora.verse.repair import repair


def test_a_scheme_that_fits_by_chance_does_not_keep_a_stray_end():
    printed = [
        "(den",
        "Der Müller hat im Tal sein altes Rad gefun",
        "Und zählt am Wehr die Stunden/",
        "Der Bach geht durch die Nacht: Der Müller aber wacht.",
    ]
    mended, _ = repair(printed, Scheme([0, 0, 1, 1]))
    assert [line.split()[-1] for line in mended] == ["gefunden", "Stunden/", "Nacht:", "wacht."]


def test_a_stray_end_that_stays_is_marked_with_its_line():
    printed = ["Das Rad steht still.", "(de", "Der Müller sitzt an einer Wei", "Und schweigt."]
    assert [problem.line for problem in broken_lines(printed, "de")] == [1, 2]
    assert broken_lines(["(Softly", "now) the tide"], "en") == []


def test_a_stroke_for_the_last_n_counts_as_a_rhyme():
    mended, _ = repair(["Ich hoͤr das Waſſer klingen", "und hoͤr den Muͤller ſingē/ am alten Wehr."], Scheme([0, 0, 1]))
    assert mended[-1] == "am alten Wehr."
