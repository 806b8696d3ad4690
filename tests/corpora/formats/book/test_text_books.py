"""Books in plain text, as publishers and typists set them. A bar is a line break."""

# A book is easier to compare with what is expected of it when it is not cut into short pieces.
# ruff: noqa: E501

import pytest

from corpora.verse import YearOf
from tests.corpora.formats.book.support import STANZAS, fill, outline
from tests.corpora.formats.support import document, poems, schemes

START = "Title: Harbour Verses||Author: Ann Page||*** START OF THE PROJECT GUTENBERG EBOOK HARBOUR VERSES ***|||||"
END = "|||||*** END OF THE PROJECT GUTENBERG EBOOK HARBOUR VERSES ***||‹prose›"
BOOKS = {
    "a title page, contents and a preface that quotes": (
        START + "HARBOUR VERSES||BY|ANN PAGE||AUTHOR OF \"INLAND\"|||NEW YORK|THE QUAY PRESS|1912|||||"
        "Copyright, 1912, by|The Quay Press|||||TO|MY MOTHER|||||CONTENTS|||Low Water      3|The Keeper     5|Winter         9|||||"
        "PREFACE|||‹prose› He once said:||‹q›||‹prose›||J. B.||_Dover, March 1912._|||||LOW WATER|||‹A›||‹B›|||||THE KEEPER|||‹C›|||||WINTER|||‹E›||‹F›|||||THE END" + END,
        ["LOW WATER/Ann Page/1912:AB", "THE KEEPER/Ann Page/1912:C", "WINTER/Ann Page/1912:EF"],
    ),
    "numbered groups of numbered poems, some with titles": (
        "I. SEA.|||I.||LOW WATER.||[Printed in the parish magazine|at the wish of a friend.]||‹A›||‹B›|||II.||‹C›|||||II. LAND.|||I.||‹D›|||II.||THE FOX.||‹E›||‹F›"
        "|||||INDEX OF FIRST LINES||A fox came down to try the ice|My aunt has sold her spotted cow|The harbour empties with the tide,|The lighthouse keeper climbs the stair",
        ["LOW WATER.:AB", "II.:C", "I.:D", "THE FOX.:EF"],
    ),
    "a number and a long title in italics, and numbered stanzas": (
        "_1|For a Picture of|St. Brendan_||‹A›||‹B›|||_2|The Keeper_||1|‹C›||2|‹D›|||_3_||‹E›||‹F›",
        ["For a Picture of St. Brendan:AB", "The Keeper:CD", "3:EF"],
    ),
    "French dedications and numbered parts": (
        "LE SOIR||A MAXIME DURAND|||‹P›|||||LE VOYAGE|||I||‹Q›||‹R›|||II||‹A›||‹B›|||||LA PLUIE||_A une passante._||‹C›",
        ["LE SOIR:P", "LE VOYAGE:QRAB", "LA PLUIE:C"],
    ),
    "a first poem called Introduction": (
        "CONTENTS||Introduction|The Keeper|The Fox||||SONGS OF THE SHORE||||INTRODUCTION||‹A›||‹B›||||THE KEEPER||‹C›||||THE FOX||‹E›",
        ["INTRODUCTION:AB", "THE KEEPER:C", "THE FOX:E"],
    ),
    "contents with a blank line after each entry": (
        "Inhalt||Die Mühle||Regen||Der Apfelbaum||||Die Mühle||‹M›||||Regen||‹N›||||Der Apfelbaum||‹O›",
        ["Die Mühle:M", "Regen:N", "Der Apfelbaum:O"],
    ),
    "poets above their poems, with their years": (
        "ANN PAGE|1801-1870|||1. Low Water||‹A›|||2. High Water||‹B›|||||JOHN BROOK|1820-1899|||3. The Keeper||‹C›||‹D›",
        ["Low Water/ANN PAGE:A", "High Water/ANN PAGE:B", "The Keeper/JOHN BROOK:CD"],
    ),
    "signatures in small letters, with even spacing": (
        "Die Mühle||‹M›||Anna Blatt||Regen am Abend||‹N›||Karl von Stein||Der Apfelbaum||‹O›||Grete Holm",
        ["Die Mühle/Anna Blatt:M", "Regen am Abend/Karl von Stein:N", "Der Apfelbaum/Grete Holm:O"],
    ),
    "signatures right under the last line": (
        "LOW WATER||‹A›|                          _Ann Page._|||THE KEEPER||‹C›|                          _Brook._|||THE FOX||‹E›|                   --Anon.",
        ["LOW WATER/Ann Page.:A", "THE KEEPER/Brook.:C", "THE FOX/Anon.:E"],
    ),
    "an unsigned poem among signed ones": (
        "LOW WATER||‹A›||A. PAGE||||THE KEEPER||‹C›||||THE FOX||‹E›||J. BROOK",
        ["LOW WATER/A. PAGE:A", "THE KEEPER:C", "THE FOX/J. BROOK:E"],
    ),
    "names that no list has, under every title": (
        "LOW WATER|Tamsin Orr||‹A›|||THE FOX|Kwame Adjei||‹E›|||SNOW|Ioana Munteanu||‹F›",
        ["LOW WATER/Tamsin Orr:A", "THE FOX/Kwame Adjei:E", "SNOW/Ioana Munteanu:F"],
    ),
    "a signature that names the work": ("Low Water||‹A›||Ann Page, Harbour Verses (1871)", ["Low Water/Ann Page/1871:A"]),
    "signatures that come again, and stars between the poems": (
        "||* * * * *||".join(f"{title}.||‹{key}›||{poet}." for title, key, poet in zip(["EBB", "FLOOD", "THE KEEPER", "THE CLOCK"], "ABCD", ["PAGE", "BROOK"] * 2, strict=True)),
        ["EBB./PAGE.:A", "FLOOD./BROOK.:B", "THE KEEPER./PAGE.:C", "THE CLOCK./BROOK.:D"],
    ),
    "speakers in italics on a stanza's first line": (
        "DAMON AND PHYLLIS||_Damon._|‹A›||_Phyllis._|‹B›||_Both._|‹C›||||THE FOX||‹E›",
        ["DAMON AND PHYLLIS:ABC", "THE FOX:E"],
    ),
    "numbered stanzas, which are uneven in one poem": (
        "".join(f"{title}|||1.||‹{a}›|||2.||‹{b}›|||||" for title, (a, b) in {"EBB": "AB", "KEEPER": "CD", "FOX": "EF", "OAR": "Mq"}.items()),
        ["EBB:AB", "KEEPER:CD", "FOX:EF", "OAR:Mq"],
    ),
    "a dated colophon": (
        "LE SOIR||‹P›||||LA TABLE||‹Q›||||Achevé le 3 mai 1921|sur les presses de Durand|à Chartres|pour le compte de l’auteur",
        ["LE SOIR:P", "LA TABLE:Q"],
    ),
    "signed poems without titles": ("‹A›||‹B›||— Ann Page||‹C›||— John Brook", ["/Ann Page:AB", "/John Brook:C"]),
    "a byline that only the first poem has": (
        "Low Water|by Ann Page||‹A›|||The Keeper||‹C›|||The Fox|by John Brook||‹E›",
        ["Low Water/Ann Page:A", "The Keeper:C", "The Fox/John Brook:E"],
    ),
    "poets under the titles": (
        "Die Mühle|Anna Blatt||‹M›|||Regen|Karl Stein (1790–1851)||‹N›||‹O›",
        ["Die Mühle/Anna Blatt:M", "Regen/Karl Stein:NO"],
    ),
    "an epigraph with its source": (
        "LOW WATER||    \"Who keeps a boat and has no oar|    Will never wander far from shore.\"|            --_Old Song._||‹A›||‹B›||||THE KEEPER||_Nox erat, et caelo fulgebat luna._--HORACE.||‹C›",
        ["LOW WATER:AB", "THE KEEPER:C"],
    ),
    "speakers on lines of their own": (
        "THE QUARREL||KEEPER.|‹A›||FOX.|‹B›||KEEPER.|‹C›||THE CLOCK||‹D›",
        ["THE QUARREL:ABC", "THE CLOCK:D"],
    ),
    "speakers within the lines": ("Der Streit||_Hans._ ‹M›||_Grete._ ‹N›||_Hans._ ‹O›", ["Der Streit:MNO"]),
    "two speakers who speak once": ("A PARTING||_He._||‹A›||_She._||‹B›||||THE CLOCK||‹D›", ["A PARTING:AB", "THE CLOCK:D"]),
    "cantos with names": (
        "THE VOYAGE||||CANTO I||The Harbour||‹A›||‹B›||||CANTO II||The Light||‹C›||‹D›",
        ["THE VOYAGE:ABCD"],
    ),
    "footnotes of several kinds": (
        "LOW WATER||‹A›||[1] The harbour has since been filled in.||‹B›||* A quay is a landing place.||||THE KEEPER||‹C›||1) Written for the|keeper's wife.||||THE FOX||‹E›",
        ["LOW WATER:AB", "THE KEEPER:C", "THE FOX:E"],
    ),
    "notes at the end that quote verse": (
        "LOW WATER||‹A›||||THE KEEPER||‹C›||‹D›||||NOTES|||LOW WATER||An earlier draft has:||‹q›|||THE KEEPER||‹prose›",
        ["LOW WATER:A", "THE KEEPER:CD"],
    ),
    "places and dates under the poems": (
        START + "LOW WATER||‹A›||DOVER.||||THE KEEPER||‹C›||_June, 1871._||||THE FOX||‹E›||New Romney, 1880" + END,
        ["LOW WATER/Ann Page:A", "THE KEEPER/Ann Page/1871:C", "THE FOX/Ann Page/1880:E"],
    ),
    "untitled poems parted by space": ("‹A›||‹B›||||‹C›||‹D›||||‹E›", [":AB", ":CD", ":E"]),
    "a cycle of numbered poems": (
        "Lieder|||1.||‹M›||‹N›|||2.||‹O›|||3.||‹A›||‹B›",
        ["Lieder 1.:MN", "Lieder 2.:O", "Lieder 3.:AB"],
    ),
    "a number and a title on one line": ("1 Low water||‹A›||2 The keeper||‹C›||3 A fox||‹E›", ["Low water:A", "The keeper:C", "A fox:E"]),
    "a dedication with even spacing": (
        "Die Mühle||Für Anna Blatt||‹M›||Der Regen||Meiner Mutter gewidmet||‹N›||Der Apfelbaum||‹O›",
        ["Die Mühle:M", "Der Regen:N", "Der Apfelbaum:O"],
    ),
    "a French closing line": (
        "*** START OF THIS PROJECT GUTENBERG EBOOK VERS ***|||Le soir||‹P›||‹Q›|||FIN|||Fin de cet Etext du Projet Gutenberg, Vers, par Anne Page",
        ["Le soir:PQ"],
    ),
    "a printer's imprint at the end": (
        "Die Mühle||‹M›|||Regen||‹N›|||Druck von Karl Stein|in Leipzig.",
        ["Die Mühle:M", "Regen:N"],
    ),
    "an argument in prose under the title": ("THE VOYAGE||ARGUMENT||‹prose›||‹A›||‹B›||||THE FOX||‹E›", ["THE VOYAGE:AB", "THE FOX:E"]),
    "page numbers between stanzas": ("LOW WATER||‹A›||12||‹B›||||THE KEEPER||‹C›||13||‹D›", ["LOW WATER:AB", "THE KEEPER:CD"]),
    "a title with a rule under each poem": ("Low water||‹A›||* * *||What the keeper did||‹C›||* * *||Who goes there?||‹E›", ["Low water:A", "What the keeper did:C", "Who goes there?:E"]),
    "surnames under the poems": ("LOW WATER||‹A›||PAGE.||||THE FOX||‹E›||BROOK.", ["LOW WATER/PAGE.:A", "THE FOX/BROOK.:E"]),
    "signatures in brackets": ("Die Mühle||‹M›||(Anna Blatt)|||Regen||‹N›||(Karl Stein, 1843)", ["Die Mühle/Anna Blatt:M", "Regen/Karl Stein/1843:N"]),
    "speakers in capitals who speak once": ("A Talk||KEEPER: ‹A›||FOX: ‹B›||Note: the fox is tame.", ["A Talk:AB"]),
    "titles that read like a date or a marker": ("EBB||‹A›||||1914||‹B›||||ENVOI||‹C›||||THE FOX||‹E›", ["EBB:A", "1914:B", "ENVOI:C", "THE FOX:E"]),
    "titles right above their verse": ("At low water|‹A›||‹B›|||His only chair|‹C›|||What he tried|‹E›", ["At low water:AB", "His only chair:C", "What he tried:E"]),
}  # fmt: skip


def typed(book):
    return fill(book).replace("|", "\n")


@pytest.mark.parametrize("kind", BOOKS)
def test_a_book_gives_its_poems(kind):
    book, expected = BOOKS[kind]
    assert outline(typed(book)) == expected


@pytest.mark.parametrize(
    "book",
    [
        "abab|‹A›||cdcd|‹B›",
        "Low Water||(a b a b)||‹A›||(a b a b)||‹B›",
        "LOW WATER||[ABAB]|‹A›||[CDCD]|‹B›",
        "Low Water|Reimschema: abab|‹A›||Reimschema: abab|‹B›",
        "‹A›|abab||‹B›|abab",
        "Low Water||Rhyme scheme: ABAB CDCD||‹A›||‹B›",
        "A-B-A-B|‹A›||A-B-A-B|‹B›",
    ],
)
def test_a_scheme_typed_beside_a_stanza_is_its_scheme(book):
    (poem,) = poems(typed(book))
    assert (poem.lines, schemes([poem])) == (STANZAS["A"] + STANZAS["B"], ["abab", "abab"])


@pytest.mark.parametrize(
    ("book", "year", "year_of"),
    [
        ("Low Water||‹A›||Dover, May 1822", 1822, YearOf.WRITING),
        ("Low Water||‹A›||First published 1830", 1830, YearOf.FIRST_PRINT),
        ("VERSES||LONDON|SMITH AND SONS|1893||||Low Water||‹A›", 1893, YearOf.EDITION),
        ("Low Water||‹A›||(1821)", 1821, None),
        ("Low Water||Ann Page||(1801-1870)||‹A›", None, None),
    ],
)
def test_a_year_says_what_it_is_the_date_of(book, year, year_of):
    assert [(poem.year, poem.year_of) for poem in poems(typed(book))] == [(year, year_of)]


def test_a_name_that_may_be_a_subtitle_is_named_in_a_warning():
    assert "Ann Page" in document(typed("Low Water||Ann Page||‹A›")).warnings[0]


@pytest.mark.parametrize("stamp", ["<00:01.50>", "<0:01.500> ", "[00:01.50]"])
def test_the_stamps_on_the_words_of_lyrics_are_removed(stamp):
    lyrics = "\n".join("[00:01.00]" + " ".join(stamp + word for word in line.split()) + stamp for line in STANZAS["A"])
    assert outline("[ti:Low Water] \n[ar:Ann Page]\n[la:en] \n" + lyrics) == ["Low Water/Ann Page:A"]
