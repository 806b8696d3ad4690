"""Correcting a book's structure in the preview. What is saved must be what the page showed."""

import pytest

from annotator.importing.uploads import correcting
from annotator.models import Annotation
from corpora import texts
from corpora.models import Corpus
from tests.annotator.importing.test_pages import save, send, work
from tests.factories import NIGHT, TIDE, WHEEL, jsonl_file, poem

BOOK = "\n\n\n".join(
    f"{title}\n\n" + "\n\n".join("\n".join(lines) for lines in stanzas)
    for title, stanzas in [("EBB", [TIDE, NIGHT]), ("THE MILL", [WHEEL])]
)
# No reader can know that these rows hold their titles among the lines.
RUN_TOGETHER = jsonl_file(poem(["EBB", *TIDE], ["THE LIGHT", *NIGHT], ["THE MILL", *WHEEL])).data


class Editor:
    """Uses a staged file's page as a browser would."""

    def __init__(self, client, name, data, corpus=None):
        self.client, self.corpus = client, corpus or Corpus.objects.create(name="Shelf")
        self.upload = send(client, self.corpus, {name: data})
        self.url = self.upload.files.get().get_absolute_url()

    def page(self):
        work()
        return self.client.get(self.url)

    def form_at(self, line):
        blocks = (block for shown in self.page().context["poems"] for block in shown.blocks)
        piece = next(block.piece for block in blocks if line in block.piece.lines)
        place = {"at": piece.position, "passage": piece.passage.id, "start": piece.start, "end": piece.end}
        return place, piece.start + piece.lines.index(line)

    def mark(self, line, action, *, only_this_line=False, **more):
        place, index = self.form_at(line)
        data = {**place, **more, "action": action, "first": index if only_this_line else ""}
        return self.client.post(f"{self.url}block/", data, follow=True)

    def change(self, query, **data):
        layout = self.page().context["file"].found["layout"]
        return self.client.post(f"{self.url}poems/?layout={layout}&{query}", data, follow=True)

    def undo(self, stamp=None, **data):
        return self.client.post(f"{self.url}undo/", {"stamp": stamp or self.page().context["stamp"], **data})

    def shown(self):
        return [summary(each.poem) for each in self.page().context["poems"] if each.poem and each.draft.is_kept]

    def saved(self):
        shown = self.shown()
        save(self.client, self.upload)
        stored = [summary(text.plain()) for text in texts.load(self.corpus.poems.order_by("pk"))]
        assert stored == shown
        return stored


def summary(found):
    return found.title, found.author or None, [stanza.lines for stanza in found.stanzas]


@pytest.fixture
def book(curator):
    return Editor(curator, "book.txt", BOOK.encode())


AS_READ = [("EBB", None, [TIDE, NIGHT]), ("THE MILL", None, [WHEEL])]


@pytest.mark.parametrize(
    ("line", "action", "expected"),
    [
        (NIGHT[0], "start_poem", [("EBB", None, [TIDE]), (None, None, [NIGHT]), AS_READ[1]]),
        ("THE MILL", "join_poem", [("EBB", None, [TIDE, NIGHT, WHEEL])]),
        (NIGHT[0], "not_verse", [("EBB", None, [TIDE]), AS_READ[1]]),
        (NIGHT[0], "join_stanza", [("EBB", None, [TIDE + NIGHT]), AS_READ[1]]),
        ("EBB", "author", [(None, "EBB", [TIDE, NIGHT]), AS_READ[1]]),
        ("EBB", "poet", [(None, "EBB", [TIDE, NIGHT]), ("THE MILL", "EBB", [WHEEL])]),
        ("THE MILL", "signature", [("EBB", "THE MILL", [TIDE, NIGHT]), (None, None, [WHEEL])]),
        ("THE MILL", "verse", [AS_READ[0], (None, None, [["THE MILL"], WHEEL])]),
    ],
)
def test_a_correction_is_undone_redone_and_saved(book, line, action, expected):
    book.mark(line, action)
    assert book.shown() == expected
    book.undo()
    assert book.shown() == AS_READ
    book.undo(redo="")
    assert book.saved() == expected


def test_one_correction_is_repeated_for_the_places_that_stay_ticked(curator):
    book = Editor(curator, "a.jsonl", RUN_TOGETHER)
    assert book.page().context["file"].found["doubts"] == 3
    listed = book.mark("EBB", "title", only_this_line=True, alike="on")
    places = {spot.lines[0]: spot.position for spot, _ticked in listed.context["spots"]}
    assert list(places) == ["EBB", "THE LIGHT", "THE MILL"]
    data = {"shown": list(places.values()), "place": [places["EBB"], places["THE LIGHT"]]}
    curator.post(listed.redirect_chain[-1][0], data)
    assert book.page().context["file"].found["doubts"] == 1
    assert book.saved() == [("EBB", None, [TIDE]), ("THE LIGHT", None, [NIGHT, ["THE MILL", *WHEEL]])]


def test_a_signature_is_like_other_names_and_not_like_every_last_line(curator):
    endings = ["John Keats.", "so ends the tale.", "Robert Burns."]
    poems = [poem([*lines, last]) for lines, last in zip([TIDE, NIGHT, WHEEL], endings, strict=True)]
    book = Editor(curator, "a.jsonl", jsonl_file(*poems).data)
    listed = book.mark(endings[0], "signature", only_this_line=True, alike="on")
    assert [spot.lines for spot, _ticked in listed.context["spots"]] == [["John Keats."], ["Robert Burns."]]


def test_a_files_schemes_follow_their_lines(curator):
    book = Editor(curator, "a.jsonl", jsonl_file(poem(TIDE + NIGHT, schemes=["ababccdd"])).data)
    book.mark(NIGHT[0], "start_poem", only_this_line=True)
    assert book.saved() == [(None, None, [TIDE]), (None, None, [NIGHT])]
    assert [each.scheme.groups for each in Annotation.objects.order_by("unit")] == [(0, 1, 0, 1), (0, 0, 1, 1)]


def test_details_are_given_to_all_poems_and_then_to_one(book):
    book.change("", author="Anonymous", year="c. 1650")
    book.change("poem=2", title="Still", author="Anonymous", year="1700", language="nl")
    book.saved()
    found = book.corpus.poems.order_by("pk").values_list("title", "author", "year", "date", "language")
    assert list(found) == [("EBB", "Anonymous", 1650, "c. 1650", "en"), ("Still", "Anonymous", 1700, "", "nl")]


@pytest.mark.parametrize("wrong", [{"year": "9999"}, {"language": "xx"}])
def test_an_impossible_year_or_language_is_refused(book, wrong):
    assert list(book.change("poem=1", title="EBB", **wrong).context["form"].errors) == list(wrong)
    assert list(book.client.post(book.url, wrong).context["form"].errors) == list(wrong)


def test_the_totals_leave_out_what_is_left_out(book):
    book.change("poem=1", action="leave_out")
    totals = book.client.get(book.upload.get_absolute_url()).context["totals"]
    assert (totals["poems"], totals["stanzas"], totals["left_out"]) == (1, 1, 1)
    assert book.saved() == AS_READ[1:]


def test_a_page_that_is_out_of_date_changes_nothing(book):
    before = book.page().context
    book.mark(NIGHT[0], "start_poem")
    book.undo(before["stamp"])
    book.client.post(f"{book.url}poems/?layout={before['file'].found['layout']}&poem=2", {"action": "leave_out"})
    assert len(book.saved()) == 3


def test_a_change_to_much_of_a_long_file_is_left_to_the_worker(book, monkeypatch):
    monkeypatch.setattr(correcting, "_QUICK_LINES", 1)
    monkeypatch.setattr("annotator.importing.uploads.steps._QUICK_BYTES", 1)
    assert "poems" not in book.mark("THE MILL", "join_poem").context
    assert book.saved() == [("EBB", None, [TIDE, NIGHT, WHEEL])]


def test_a_second_upload_has_the_corrections_and_its_differences_follow_new_ones(book):
    book.mark(NIGHT[0], "start_poem")
    first = book.saved()
    again = Editor(book.client, "book.txt", BOOK.encode(), book.corpus)
    assert again.shown() == first
    assert again.page().context["file"].found["differences"] == {"same": 3}
    again.change("poem=3", title="Still", language="en")
    assert again.page().context["file"].found["differences"] == {"same": 2, "changed": 1}


def test_options_for_all_files_erase_nothing(curator):
    upload = send(curator, Corpus.objects.create(name="Shelf"), {"a.txt": BOOK.encode(), "b.jsonl": RUN_TOGETHER})
    first, second = upload.files.order_by("name")
    curator.post(second.get_absolute_url(), {"repair": "on", "author": "Anonymous", "language": "nl"})
    curator.post(first.get_absolute_url(), {"repair": "on", "year": 1890, "all_files": "on"})
    second.refresh_from_db()
    assert (second.author, second.year, second.options["language"]) == ("Anonymous", 1890, "nl")
