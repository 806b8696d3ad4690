import pytest
from django.urls import reverse

from annotator.web import chosen_poems
from corpora.verse import InputError
from tests.factories import corpus_of, poem


@pytest.fixture
def shelf(db):
    return corpus_of(*(poem([f"{'la ' * n}tide", "side"], year=1700 + n) for n in range(60)))


def choose(client, corpus, query="", **data):
    address = f"{reverse('choose_poems', args=[corpus.pk])}?{query}"
    return client.post(address, {"next": corpus.get_absolute_url(), **data}, follow=True)


def test_all_results_reach_the_next_page_with_the_way_back(curator, shelf):
    chosen = chosen_poems.read(choose(curator, shelf, "first_year=1705", all=55).wsgi_request, shelf)
    assert chosen.ids == list(shelf.poems.filter(year__gte=1705).order_by("pk").values_list("pk", flat=True))
    assert chosen.back == f"{reverse('poems', args=[shelf.pk])}?first_year=1705"


def test_ticks_count_only_in_their_corpus_and_each_tab_keeps_its_own(curator, shelf, corpus):
    first, *_, last = shelf.poems.order_by("pk").values_list("pk", flat=True)
    earlier = choose(curator, shelf, poem=[last, first, corpus.poems.first().pk]).redirect_chain[0][0]
    choose(curator, shelf, poem=[last])
    request = curator.get(earlier).wsgi_request
    assert chosen_poems.read(request, shelf).ids == [first, last]
    with pytest.raises(InputError, match="No poems are chosen"):
        chosen_poems.read(curator.get("/", {"chosen": "forgotten"}).wsgi_request, shelf)


@pytest.mark.parametrize(("data", "cause"), [({}, "No poems are chosen"), ({"all": 59}, "results have changed")])
def test_a_choice_other_than_the_one_shown_is_refused(curator, shelf, data, cause):
    assert cause in choose(curator, shelf, **data).text
