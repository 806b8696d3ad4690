import pytest
from django.urls import reverse

from annotator.accepting import sampling
from annotator.models.accepting import BlindTenth
from corpora.verse import notation
from tests import factories
from tests.annotator.accepting.helpers import read, read_sample, suggested_corpus, suggestion_for, unread_units
from tests.annotator.sheets.helpers import as_rows, download, send_back


def words(response):
    return " ".join(response.text.split())


def test_from_a_search_through_the_sample_to_accept_undo_and_redo(curator, carla):
    suggested_corpus(11, author="Quill")
    corpus = suggested_corpus(2, first=11, author="Reed")
    choose = reverse("accept_rest", args=[corpus.pk], query={"author": "quill", "page": 2})
    page = words(curator.get(choose))
    assert "Author: quill" in page
    assert "Stanzas without gold or an answer: 22." in page

    sample_page = curator.post(choose, {"percent": 0, "size": 20}).url
    acceptance = corpus.acceptances.get()
    assert curator.get(sample_page).status_code == 200
    assert "Still to read: 20" in words(curator.get(acceptance.get_absolute_url()))
    read_sample(acceptance, carla, wrong=5)
    page = words(curator.get(acceptance.get_absolute_url()))
    assert all(text in page for text in ["5 of the 20", "11.2% to 46.9%", "One in ten or more", "Accept 2 unread"])

    change = reverse("change_acceptance", args=[corpus.pk, acceptance.pk])
    for action, count, offered in [("accept", 2, "undo"), ("undo", 0, "redo"), ("redo", 2, "undo")]:
        assert f'value="{offered}"' in curator.post(change, {"action": action}, follow=True).text
        assert [unit.poem.author for unit in unread_units()] == ["Quill"] * count
    assert curator.get(sample_page).url == acceptance.get_absolute_url()


@pytest.mark.parametrize(
    ("given", "cause"),
    [({"percent": 91, "size": 60}, "one of the confidences"), ({"percent": 0, "size": 19}, str(sampling.SMALLEST))],
)
def test_a_wrong_choice_draws_nothing(curator, verses, given, cause):
    page = curator.post(reverse("accept_rest", args=[verses.pk]), given).text
    assert cause in page.partition("errorlist")[2]
    assert not verses.acceptances.exists()


def test_whole_poems_get_their_suggestions_on_request(curator, verses):
    choose, prepare = (reverse(name, args=[verses.pk]) for name in ("accept_rest", "prepare_suggestions"))
    assert "no suggestion for them yet: 4." in words(curator.get(choose, {"scope": "poem"}))
    back = curator.post(f"{prepare}?scope=poem").url
    factories.run_jobs()
    assert curator.get(back).context["overview"].offers[-1].taken == 4


def test_pages_that_show_unread_gold_name_it(acceptance, verses, curator):
    unit = unread_units()[0]
    for address in [reverse("unit_history", args=[unit.pk]), reverse("review_unit", args=[verses.pk, unit.pk])]:
        assert "A suggestion, accepted unread" in curator.get(address).text
    for source, said in [("gold", "accepted unread are left out"), ("gold_with_unread", "Gold, partly unread")]:
        address = reverse("explore", args=[verses.pk], query={"source": source})
        curator.get(address)
        factories.run_jobs()
        assert said in curator.get(address).text


def test_one_click_gives_a_link_or_a_sheet_and_then_a_kappa_with_its_caveat(curator, carla):
    corpus = suggested_corpus(5)
    for unit in factories.stanzas(corpus):
        read(unit, carla)
    start = reverse("blind_tenth", args=[corpus.pk])
    assert "Draw 5 of your 5 poems" in curator.get(start).text
    page = curator.post(start, follow=True).text
    campaign = BlindTenth.objects.get().campaign
    assert campaign.join_token in page

    rows = as_rows(curator.get(reverse("blind_tenth_sheet", args=[corpus.pk, campaign.pk]), follow=True).getvalue())
    assert [row["scheme"] for row in rows] == [None] * 10
    for number, (row, unit) in enumerate(zip(rows, factories.stanzas(corpus), strict=True)):
        row["scheme"] = notation.write(suggestion_for(unit)) if number else "abcd"
    send_back(corpus, rows)
    # A correction, with the gold in view, does not change the blind answer.
    send_back(corpus, download(corpus, "aaaa"))
    page = words(curator.get(reverse("blind_tenth_result", args=[corpus.pk, campaign.pk])))
    assert all(text in page for text in ["A kappa of 0.86", "on offer for 10 of the 10", ">abcd<"])
    assert "See the kappa" in curator.get(reverse("agreement", args=[campaign.pk])).text
