from django.urls import reverse

from annotator.accepting import tenth
from annotator.models import Basis
from annotator.models.review import Decision
from annotator.review import decisions
from annotator.solo import payloads, worklists
from corpora.models import Unit
from scoring import versions
from scoring.models import Suggestion
from tests import factories
from tests.annotator.accepting.helpers import accepted, read, suggested_corpus, unread_units
from tests.annotator.solo.helpers import Bench, golds, grey, suggest


def test_the_least_sure_poem_comes_first_and_progress_counts_what_is_read(bench):
    first = bench.next()
    assert (first["sheet"]["title"], first["progress"]["read"], first["progress"]["total"]) == ("The Mill", 0, 3)
    assert first["progress"]["outlook"] == "Left to read: 3. The model expects to be wrong in about 1 of them."
    bench.save(first["sheet"], "abba")
    second = bench.next()
    assert (second["sheet"]["title"], second["progress"]["read"]) == ("Ebb", 1)
    assert bench.next(skipped=second["sheet"]["poem"])["stop"]["code"] == "skipped"
    bench.save(second["sheet"])
    assert bench.next()["stop"] == {"code": "read", "message": "Everything here has been read."}


def test_the_search_of_the_list_is_kept(bench, curator, corpus):
    listed = curator.get(reverse("poems", args=[corpus.pk]), {"word": "gull"}).text
    searching = Bench(curator, corpus, word="gull")
    assert f'href="{searching.url}"' in listed
    reply = searching.next()
    assert (reply["sheet"]["title"], reply["progress"]["total"]) == ("Ebb", 2)
    searching.save(reply["sheet"])
    message = "All poems of your search (Word: gull) have been read. Stanzas left to read outside this search: 1."
    assert searching.next()["stop"] == {"code": "read-elsewhere", "message": message}
    bench.save(bench.next()["sheet"])
    assert searching.next()["stop"]["code"] == "read"
    assert Bench(curator, corpus, first_year="soon").next()["code"] == "invalid"


def test_from_a_poems_page_the_corpus_goes_on_in_its_own_order(bench, curator, corpus):
    ebb, mill = corpus.poems.order_by("pk")
    browsing = Bench(curator, corpus, "annotate", poem=ebb.pk)
    assert f'href="{browsing.url}"' in curator.get(ebb.get_absolute_url()).text
    assert browsing.next(poem=ebb.pk)["sheet"]["title"] == "Ebb"
    assert browsing.next(after=ebb.pk)["sheet"]["title"] == "The Mill"
    assert "last poem" in browsing.next(after=mill.pk)["stop"]["message"]
    elsewhere = factories.corpus_of(factories.MILL, name="Other").poems.get()
    assert "sheet" not in browsing.next(poem=elsewhere.pk)


def test_unread_gold_is_offered_and_reading_makes_it_read(bench, corpus, carla):
    Suggestion.objects.update(model_version=versions.active_info().version)
    accepted(corpus, carla)
    assert bench.next()["progress"]["outlook"].endswith("Accepted unread: 1. Without any gold: 0.")
    sheet = bench.next()["sheet"]
    (unit,) = (unit for unit in sheet["units"] if unit["todo"])
    assert (unit["caption"], unit["answer"]) == ("Accepted unread", None)
    bench.save(sheet | {"units": [unit]}, token="t")
    assert {basis for _scheme, basis in golds()} == {Basis.CURATOR}
    bench.post("undo", token="t")
    assert [each.pk for each in unread_units()] == [unit["id"]]


def test_a_reading_that_is_undone_after_a_blind_tenth_comes_back(carla, alice):
    corpus = suggested_corpus(5)
    units = factories.stanzas(corpus)
    for unit in units:
        read(unit, carla)
    factories.annotate(units[0], alice, "abab", tenth.start(corpus, carla).campaign, blind=True)
    decisions.undo(Decision.objects.earliest("pk"), carla)
    assert list(worklists.to_read(Unit.objects.all())) == [units[0]]


def test_what_a_campaign_has_answered_is_left_to_the_review(bench, corpus, alice):
    campaign = factories.campaign_for(corpus, alice)
    for unit in factories.stanzas(corpus)[1:]:
        factories.annotate(unit, alice, "aaaa", campaign)
    sheet = bench.next()["sheet"]
    assert [(unit["todo"], grey(unit)) for unit in sheet["units"]] == [(True, "abab"), (False, None)]
    assert "Given so far: aaaa." in sheet["units"][1]["note"]
    bench.save(sheet, "abab")
    assert bench.next()["stop"]["code"] == "review"


def test_a_files_scheme_is_offered_before_the_models(curator):
    corpus = factories.corpus_of(factories.poem(factories.TIDE, schemes=["abcb"]), annotator="Editor")
    suggest(corpus, ("abab", 0.99))
    (unit,) = Bench(curator, corpus).next()["sheet"]["units"]
    assert (grey(unit), unit["suggestion"]["confidence"]) == ("-a-a", None)
    assert unit["note"] == "The model suggests abab instead."


def test_a_whole_poem_gets_its_suggestion_which_keeps_the_stanzas_gold(bench, curator, corpus):
    ebb = corpus.poems.get(key="ebb")
    bench.save(bench.next(poem=ebb.pk)["sheet"], "abcb")
    whole = Bench(curator, corpus, scope="poem")
    waiting = whole.next(poem=ebb.pk)
    assert (waiting["sheet"]["pending"], waiting["progress"]["total"]) == (True, 2)
    factories.run_jobs()
    sheet = whole.next(poem=ebb.pk)["sheet"]
    assert (sheet["pending"], [grey(unit) for unit in sheet["units"]]) == (False, ["-a-abbcc"])
    whole.save(sheet, "ababccdd")
    assert [scheme for scheme, _basis in golds()] == ["abab", "ababccdd"]
    assert bench.next()["progress"]["read"] == 2
    assert grey(whole.next()["sheet"]["units"][0]) == "abba"


def test_a_list_of_units_keeps_its_order_and_only_shows_the_rest_of_a_poem(bench, corpus):
    _tide, night, wheel = factories.stanzas(corpus)
    listed = worklists.Listed(corpus, "Sample", "/", [night.pk, wheel.pk])
    sheet = payloads.poem_json(listed, listed.next_poem(None, ()))
    assert [(unit["todo"], "ticket" in unit) for unit in sheet["units"]] == [(False, False), (True, True)]
    bench.save(sheet | {"units": sheet["units"][1:]})
    assert (listed.next_poem(None, ()), listed.progress()[:3]) == (wheel.poem, (2, 1, 1))


def test_a_confidence_just_below_a_threshold_is_not_rounded_up_to_it(bench, corpus):
    suggest(corpus, ("abab", 0.8998))
    sheet = bench.next(poem=corpus.poems.get(key="ebb").pk)["sheet"]
    assert sheet["units"][0]["suggestion"]["confidence"] < 0.9
