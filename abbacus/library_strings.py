"""Texts of the Django-free libraries that pages translate, repeated here for `makemessages` to find.

A test fails when this list and the libraries differ.
"""

from django.utils.translation import gettext_noop

_TEXTS = (
    # Formats
    gettext_noop("TEI XML"),
    gettext_noop("Plain text or lyrics"),
    gettext_noop("Web page"),
    gettext_noop("Word document"),
    gettext_noop("OpenDocument text"),
    gettext_noop("EPUB book"),
    gettext_noop("Markdown"),
    gettext_noop("Wikitext"),
    gettext_noop("Table: CSV, TSV, Excel or ODS"),
    gettext_noop("Chicago corpus, raw"),
    gettext_noop("Chicago corpus, .pgold"),
    gettext_noop("PoePy table or annotated text"),
    gettext_noop("JSON of another project"),
    gettext_noop("DLK JSON"),
    gettext_noop("Abbacus JSONL"),
    # Notations
    gettext_noop("x is unrhymed; a capital is a letter of its own"),
    gettext_noop("x is an ordinary letter; a capital is a letter of its own"),
    gettext_noop("x is unrhymed; a capital is the same as its small letter"),
    gettext_noop("x is unrhymed; a capital marks assonance"),
    gettext_noop("Abbacus: x is an ordinary letter; a capital marks assonance"),
    # Roles of a table's columns
    gettext_noop("Verse: a line, a stanza or a poem"),
    gettext_noop("Poem's id or number"),
    gettext_noop("Title"),
    gettext_noop("Author"),
    gettext_noop("Year"),
    gettext_noop("Language"),
    gettext_noop("Stanza's number"),
    gettext_noop("Line's number"),
    gettext_noop("Rhyme scheme, or the line's letter"),
    gettext_noop("End word"),
    # Repairs
    gettext_noop("A line without words was removed"),
    gettext_noop("A stanza's number was removed"),
    gettext_noop("A line's number or a note's mark was removed"),
    gettext_noop("A mark such as (2x) was removed"),
    gettext_noop("A verse's end, printed after a bracket on another line, was put back"),
    gettext_noop("A verse printed on several lines was joined"),
    gettext_noop("Verses printed on one line were split"),
    # Public corpora
    gettext_noop("DTR: German poems from the Deutsches Textarchiv, with rhyme schemes"),
    gettext_noop("Haider and Kuhn (2018) and their students; texts from the Deutsches Textarchiv."),
    gettext_noop(
        "Most file headers say CC BY-NC 3.0 DE (credit required, no commercial use), and some say CC0. No licence "
        "is stated for the rhyme labels."
    ),
    gettext_noop("ANTI-K: the German school canon, with rhyme schemes"),
    gettext_noop("Haider and Kuhn (2018)."),
    gettext_noop("No licence is stated. Ask the authors before you pass the files on."),
    gettext_noop("Chicago Rhyming Poetry Corpus: English and French"),
    gettext_noop("Sonderegger (2011); Reddy and Knight (2011)."),
    gettext_noop("The texts are in the public domain. No licence is stated for the rhyme labels."),
)
