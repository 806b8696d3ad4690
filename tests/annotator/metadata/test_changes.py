import pytest
from django.urls import reverse

from annotator.metadata import authors, changes, details, freshness, names, plans
from annotator.models import Unchecked
from corpora import jobs
from corpora.verse import InputError
from scoring.models import Suggestion
from tests.annotator.metadata.conftest import last_change, press, values
from tests.factories import NIGHT, corpus_of, poem, run_jobs

GENRE = details.field_key("genre")


def url(route, corpus, *args, **query):
    return reverse(route, args=[corpus.pk, *args], query=query)


def field_id(corpus, name):
    return corpus.fields.get(name=name).pk


def change_poems(client, corpus, keys, **data):
    ids = list(corpus.poems.filter(key__in=keys).values_list("pk", flat=True))
    own = {field.name: f"f{field.pk}" for field in corpus.fields.all()}
    data = {own.get(name, name): value for name, value in data.items()}
    return client.post(url("change_poems", corpus, poem=ids), data, follow=True)


def redefine(client, corpus, old, **new):
    field = corpus.fields.get(name=old)
    data = {"name": field.name, "kind": field.kind, "on_author": field.on_author} | new
    return client.post(url("field", corpus, field.pk), data, follow=True)


def saved(draft):
    changes.save(change := draft.store())
    return change


@pytest.fixture
def poets(shelf):
    """The same poems, with the birth as a field on authors."""
    saved(plans.change_field(shelf.fields.get(name="born"), name="born", kind="year", on_author=True))
    return shelf


def test_a_change_is_shown_saved_undone_and_saved_again(curator, shelf):
    before, stamp = details.load(shelf.poems.all()), freshness.stamp(shelf)
    page = change_poems(curator, shelf, ["ebb", "scrap"], genre="hymn", year="c. 1700", author="")
    totals = [(total.label, total.filled, total.overwritten) for total in page.context["totals"]]
    assert totals == [("Year", 1, 1), ("genre", 1, 1)]
    assert details.load(shelf.poems.all()) == before and freshness.stamp(shelf) == stamp

    press(curator, "save")
    assert values(shelf, "genre") == {"ebb": "hymn", "light": "song", "mill": "ode", "scrap": "hymn"}
    kept = shelf.poems.values_list("author", "year", "date", "version").get(key="ebb")
    assert kept == ("Ann Reed", 1700, "c. 1700", 0) and freshness.stamp(shelf) != stamp
    after = details.load(shelf.poems.all())
    for action, expected in [("undo", before), ("undo", before), ("save", after)]:
        press(curator, action)
        assert details.load(shelf.poems.all()) == expected
    assert "Year, genre" in curator.get(url("details_changes", shelf)).text


def test_erasing_takes_a_tick(curator, shelf):
    assert "Fill in what you want" in change_poems(curator, shelf, ["ebb"], genre=" ").text
    assert "Choose one of the two" in change_poems(curator, shelf, ["ebb"], year="1900", erase="year").text
    assert "Write a year" in change_poems(curator, shelf, ["ebb"], born="soon").text
    change_poems(curator, shelf, ["ebb"], erase=["year", f"f{field_id(shelf, 'genre')}"])
    press(curator, "save")
    assert "ebb" not in values(shelf, "genre") and shelf.poems.get(key="ebb").year is None


def test_an_undo_leaves_later_work(curator, shelf):
    ids = list(shelf.poems.order_by("pk").values_list("pk", flat=True))
    first = saved(plans.change_poems(shelf, ids, {GENRE: "hymn"}))
    saved(plans.change_poems(shelf, ids[:1], {GENRE: "elegy"}))
    assert "1 value had been changed" in press(curator, "undo", first).text
    assert values(shelf, "genre") == {"ebb": "elegy", "light": "song", "mill": "ode"}


def test_a_new_language_brings_new_suggestions_and_checks(shelf):
    run_jobs()
    ebb = shelf.poems.get(key="ebb")
    saved(plans.change_poems(shelf, [ebb.pk], {"language": "de"}))
    assert [row.unit.poem for row in Unchecked.objects.all()] == [ebb] and Suggestion.objects.count() == 3
    run_jobs()
    assert Suggestion.objects.count() == 4


def test_a_large_change_runs_as_a_job_that_can_be_stopped_and_undone(curator, shelf, monkeypatch):
    monkeypatch.setattr(changes, "BATCH", 2)
    before = values(shelf, "genre")
    change_poems(curator, shelf, ["ebb", "light", "mill", "scrap"], genre="hymn")
    assert 'id="busy"' in press(curator, "save").text
    change = last_change()
    with pytest.raises(InputError, match="still being saved"):
        changes.undo(change)
    jobs.execute(change.job_id, watch=lambda job, done, total: done and jobs.cancel(job))
    assert values(shelf, "genre") == {"ebb": "hymn", "light": "hymn", "mill": "ode"}
    assert "stopped half-way" in curator.get(change.get_absolute_url()).text
    for action, expected in [(changes.undo, before), (changes.save, dict.fromkeys([*before, "scrap"], "hymn"))]:
        with jobs.inline():
            action(change)
        assert values(shelf, "genre") == expected and not last_change().skipped


def test_a_field_is_added_under_a_free_name(curator, shelf):
    def add(name):
        return curator.post(url("fields", shelf), {"name": name, "kind": "text", "on_author": True}, follow=True).text

    assert "uses the name" in add("Title") and "already" in add("GENRE")
    assert "See or undo" in add("school") and shelf.fields.get(name="school").on_author
    press(curator, "undo")
    assert not shelf.fields.filter(name="school").exists()


def test_a_renamed_field_keeps_its_id_and_takes_later_poems_along_when_undone(curator, shelf):
    earlier = saved(plans.change_poems(shelf, [shelf.poems.get(key="ebb").pk], {GENRE: None}))
    before, pk = values(shelf, "genre"), field_id(shelf, "genre")
    redefine(curator, shelf, "genre", name="form")
    press(curator, "save")
    assert (values(shelf, "form"), values(shelf, "genre"), field_id(shelf, "form")) == (before, {}, pk)
    assert "Undo that first" in press(curator, "undo", earlier).text
    corpus_of(poem(NIGHT[:2], id="new", form="hymn"))
    press(curator, "undo")
    assert (values(shelf, "genre"), values(shelf, "form")) == (before | {"new": "hymn"}, {})


def test_values_that_do_not_fit_a_new_kind_are_named_and_kept(curator, shelf):
    assert redefine(curator, shelf, "born", kind="number").context["misfits"] == [("born", [("17th century", 1)])]
    assert "1 value does not fit" in press(curator, "save").text
    assert values(shelf, "born") == {"ebb": 1820, "mill": "17th century"}


def test_moving_a_field_to_authors_fills_gaps_and_names_conflicts(curator, shelf):
    redefine(curator, shelf, "born", name="birth", on_author=True)
    press(curator, "save")
    assert values(shelf, "birth") == {"ebb": 1820, "light": 1820, "mill": "17th century"}
    press(curator, "undo")
    assert values(shelf, "born") == {"ebb": 1820, "mill": "17th century"}

    page = redefine(curator, shelf, "genre", on_author=True)
    assert [(name, len(found)) for name, found in page.context["conflicts"]] == [("Ann Reed", 2)]
    press(curator, "save")
    assert curator.get(url("authors", shelf)).context["disputed"] == 1
    address, name = url("author", shelf, name="Ann Reed"), f"f{field_id(shelf, 'genre')}"
    assert "The poems disagree: ode (1), song (1)" in curator.get(address).text
    assert "Nothing was changed" in curator.post(address, {name: "", f"initial-{name}": ""}, follow=True).text
    curator.post(address, {name: "song"})
    assert values(shelf, "genre") == {"ebb": "song", "light": "song", "mill": "ode"}


def test_a_deleted_field_comes_back_with_its_id_and_values(curator, shelf):
    before, pk = values(shelf, "tags"), field_id(shelf, "tags")
    shelf.poems.filter(key="mill").update(visible=False)
    curator.post(url("field", shelf, pk), {"delete": ""})
    press(curator, "save")
    assert values(shelf, "tags") == {} and not shelf.fields.filter(name="tags").exists()
    shelf.poems.model.with_hidden.update(visible=True)
    press(curator, "undo")
    assert (values(shelf, "tags"), field_id(shelf, "tags")) == (before, pk)


def test_a_poems_page_saves_only_what_was_changed_on_it(curator, poets):
    address = reverse("poem_metadata", args=[poets.poems.get(key="ebb").pk])
    genre, born, tags = (f"f{field_id(poets, name)}" for name in ("genre", "born", "tags"))
    assert 'value="sea; Ärger"' in curator.get(address).text
    curator.post(address, {genre: "old", f"initial-{genre}": "old", tags: "sea; gulls"})
    assert (values(poets, "genre")["ebb"], values(poets, "tags")["ebb"]) == ("ode", ["sea", "gulls"])
    assert "not saved yet" in curator.post(address, {born: "1821"}, follow=True).text
    press(curator, "save")
    assert values(poets, "born") == {"ebb": 1821, "light": 1821, "mill": "17th century"}


def test_one_poem_takes_a_rough_date_and_a_stale_page_shows_what_it_would_overwrite(curator, shelf):
    ebb = shelf.poems.filter(key="ebb")
    ebb.update(language="xx")
    address = reverse("poem_metadata", args=[ebb.get().pk])
    shown = {box.html_name: box.value() for box in curator.get(address).context["form"]}
    shown |= {f"initial-{name}": text for name, text in shown.items()}
    page = curator.post(address, shown | {"year": "17th century", "year_of": "writing"}, follow=True)
    assert "written 17th century" in page.text and "sea; Ärger" in page.text
    assert "not saved yet" in curator.post(address, shown | {"year": "1851"}, follow=True).text
    curator.post(address, shown | {"title": "Flood"})
    assert ebb.values_list("title", "year", "year_of", "language").get() == ("Flood", 1650, "writing", "xx")


@pytest.mark.parametrize("singly", [False, True])
@pytest.mark.parametrize(
    ("key", "author", "born"),
    [("ebb", "Tom Ash", "17th century"), ("ebb", "Eve Lake", None), ("mill", "T. Ash", "17th century")],
)
def test_a_poem_takes_the_values_of_its_new_author(poets, key, author, born, singly):
    moved = poets.poems.get(key=key)
    if singly:
        saved(plans.change_poem(moved, {"author": author}))
    else:
        saved(plans.change_poems(poets, [moved.pk], {"author": author}))
    assert values(poets, "born").get(key) == born and values(poets, "born")["light"] == 1820


def test_spellings_are_merged_once_their_conflicts_are_settled(curator, poets):
    corpus_of(poem(NIGHT[:2], id="new", author="Reed, A.", born=1819), poem(NIGHT[2:], id="bare", author="A. Reed"))
    before = details.load(poets.poems.all())
    assert curator.get(url("authors", poets)).context["pair_count"] == 3
    address = url("merge_authors", poets, name=["Reed, A.", "A. Reed"])
    assert "1820 (Ann Reed)" in curator.post(address, {"name": "Ann Reed"}).text
    curator.post(address, {"name": "Ann Reed", f"f{field_id(poets, 'born')}": "1819"})
    press(curator, "save")
    assert authors.poem_counts(poets) == {"Ann Reed": 4, "Tom Ash": 1}
    assert values(poets, "born") == dict.fromkeys(["ebb", "light", "new", "bare"], 1819) | {"mill": "17th century"}
    press(curator, "undo")
    assert details.load(poets.poems.all()) == before


@pytest.mark.parametrize(
    ("one", "other", "are_alike"),
    [
        ("Goethe, J. W.", "Johann Wolfgang von Goethe", True),
        ("Göthe", "Goethe, Johann Wolfgang von (1749–1832)", True),
        ("Goethe J.W.", "GOETHE, Joh. Wolfg.", True),
        ("William Shakespear", "Shakespeare, William", True),
        ("Droste-Hülshoff, Annette von", "Annette von Droste-Huelshoff", True),
        ("Пушкин, А. С.", "Александр Сергеевич Пушкин", True),
        ("Josef von Eichendorff", "Eichendorff, Joseph Freiherr von", True),
        ("Hoffmannswaldau, Christian Hoffmann von", "Hofmann von Hofmannswaldau, Christian", True),
        ("Otto, Louise", "Louise Otto-Peters", True),
        ("Johanna Beer", "Beer, Johann", False),
        ("Schlegel, Friedrich", "August Wilhelm Schlegel", False),
        ("Anne Brontë", "Emily Brontë", False),
        ("Samuel Butler (1613–1680)", "Samuel Butler (1835–1902)", False),
        ("John Donne", "John Dryden", False),
    ],
)
def test_likely_spellings_of_one_name_are_proposed(one, other, are_alike):
    assert bool(names.Index([one, other]).likely_pairs()) == are_alike


def test_values_are_replaced_inside_lists_and_brought_back(curator, shelf):
    corpus_of(poem(NIGHT[:2], id="new", tags=["Sea.", "sea", "salt"]))
    page, before = url("field", shelf, shelf.fields.get(name="tags").pk), values(shelf, "tags")
    assert list(curator.get(page).context["look_alikes"]) == ["sea", "Sea."]
    assert "Tick the values" in curator.post(page, {"replace": "", "new": "coast"}).text
    curator.post(page, {"replace": "", "old": ["sea", "Sea."], "new": "coast"})
    press(curator, "save")
    assert values(shelf, "tags") == {"ebb": ["coast", "Ärger"], "mill": ["coast"], "new": ["coast", "salt"]}
    press(curator, "undo")
    assert values(shelf, "tags") == before
